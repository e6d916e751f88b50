package dev.ringfort.operator.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.operator.resource.Backup;
import dev.ringfort.operator.resource.BackupSchedule;
import dev.ringfort.operator.resource.BackupSpec;
import dev.ringfort.operator.resource.BackupStatus;
import dev.ringfort.operator.resource.BackupStorage;
import dev.ringfort.operator.resource.DeletionPolicy;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimetableTest {
    private static final String STORAGE = "storage: {url: 's3://backups/shop', secretName: key}";

    private final List<Backup> backups = new ArrayList<>();
    private String spec = "schedule: '0 3 * * *', keep: 2";

    @Test
    void theFirstBackupIsTakenAtOnceAndOutlivesItsSchedule() {
        Backup first = at("01T10:30:20").due().orElseThrow();
        assertThat(first.getMetadata().getName()).isEqualTo("nightly-20300101-1030");
        assertThat(first.getMetadata().getOwnerReferences()).isEmpty();
        assertThat(first.getSpec().deletionPolicy()).isEqualTo(DeletionPolicy.RETAIN);
    }

    @Test
    void eachTimeGetsOneBackupAndMissedOnesOneTogether() {
        add("01T03:00:05", "ours");
        assertThat(at("01T03:00:30").due()).isEmpty();
        assertThat(at("02T02:59:59").due()).isEmpty();
        assertThat(at("02T02:59:59").next()).contains(Instant.parse("2030-01-02T03:00:00Z"));
        assertThat(at("02T03:00:00").due()).isPresent();
        assertThat(at("09T12:00:00").due()).isPresent();
        add("09T12:00:01", "ours");
        assertThat(at("09T12:05:00").due()).isEmpty();
    }

    @Test
    void aBackupThatIsNotCompleteHoldsTheNextBackAndPushesNoneOut() {
        add("01T03:00:00", "ours");
        add("02T03:00:00", "ours");
        add("03T03:00:00", null);
        assertThat(at("05T03:00:00").due()).isEmpty();
        assertThat(at("05T03:00:00").expired()).isEmpty();
    }

    @Test
    void theOldestBeyondTheNumberToKeepExpires() {
        List.of("02", "01", "04", "03").forEach(day -> add(day + "T03:00:00", "ours"));
        assertThat(at("04T04:00:00").expired()).containsSame(backups.get(1));
        spec += ", suspended: true";
        assertThat(at("09T04:00:00").expired()).isEmpty();
        assertThat(at("09T04:00:00").due()).isEmpty();
    }

    @Test
    void aNewClusterOfTheSameNameNeverPushesOutTheBackupsOfTheOld() {
        add("01T03:00:00", "lost");
        add("02T03:00:00", "empty");
        add("03T03:00:00", "empty");
        assertThat(at("03T04:00:00").expired()).isEmpty();
    }

    @Test
    void aBackupExpiresWithTheSchedulesKeyUnlessItIsElsewhere() {
        for (String url : List.of("s3://backups/shop", "s3://elsewhere")) {
            var backup = new Backup();
            backup.setSpec(new BackupSpec("shop", new BackupStorage(url, null, null, "old"), DeletionPolicy.RETAIN));
            backups.add(backup);
            backup.getMetadata().setCreationTimestamp("2030-01-01T03:00:00Z");
        }
        assertThat(backups)
                .map(at("02T00:00:00")::storageOf)
                .extracting(BackupStorage::secretName)
                .containsExactly("key", "old");
    }

    @ParameterizedTest
    @ValueSource(strings = {"every night", "61 3 * * *", "0 0 3 * * *", "0 3 30 2 *"})
    void aScheduleThatNeverComesIsRefused(String schedule) {
        spec = "keep: 1, schedule: '" + schedule + "'";
        assertThatThrownBy(() -> at("01T00:00:00")).isInstanceOf(IllegalArgumentException.class);
    }

    private Timetable at(String time) {
        var schedule = new KubernetesSerialization()
                .unmarshal(
                        "{apiVersion: ringfort.dev/v1alpha1, kind: BackupSchedule, metadata: {name: nightly}, spec: {cluster: shop, %s, %s}}"
                                .formatted(spec, STORAGE)
                                .replaceFirst("^", "---\n"),
                        BackupSchedule.class);
        return new Timetable(schedule, backups, Instant.parse("2030-01-" + time + "Z"));
    }

    /** Without a cluster id it is not complete. */
    private void add(String created, String clusterId) {
        var backup = new Backup();
        backup.getMetadata().setCreationTimestamp("2030-01-" + created + "Z");
        backup.setSpec(new BackupSpec(
                "shop", new BackupStorage("s3://backups/shop", null, null, "key"), DeletionPolicy.RETAIN));
        backup.setStatus(new BackupStatus(1, List.of(), null, clusterId, null, clusterId == null ? null : 1L, null));
        backups.add(backup);
    }
}
