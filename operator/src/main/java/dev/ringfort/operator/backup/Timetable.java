package dev.ringfort.operator.backup;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.ringfort.operator.resource.Backup;
import dev.ringfort.operator.resource.BackupSchedule;
import dev.ringfort.operator.resource.BackupSpec;
import dev.ringfort.operator.resource.BackupStorage;
import dev.ringfort.operator.resource.DeletionPolicy;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** Says which Backup a schedule is to create and which to expire. A pure function of the schedule, its Backups and the time. */
final class Timetable {
    /** On each Backup of a schedule, in place of an owner, so that none goes with the schedule. */
    static final String LABEL = "ringfort.dev/schedule";

    private static final DateTimeFormatter MINUTE = DateTimeFormatter.ofPattern("uuuuMMdd-HHmm", Locale.ROOT);

    private final BackupSchedule schedule;
    private final ExecutionTime times;
    private final ZonedDateTime now;

    /** Newest first. */
    private final List<Backup> backups;

    /** @throws IllegalArgumentException if the schedule is not cron's */
    Timetable(BackupSchedule schedule, List<Backup> labelled, Instant now) {
        this.schedule = schedule;
        this.now = now.atZone(ZoneOffset.UTC).truncatedTo(ChronoUnit.MINUTES);
        times = ExecutionTime.forCron(new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX))
                .parse(schedule.getSpec().schedule()));
        backups = labelled.stream()
                .filter(backup ->
                        backup.getSpec().cluster().equals(schedule.getSpec().cluster())
                                && !backup.isMarkedForDeletion())
                .sorted(Comparator.comparing(Timetable::created).reversed())
                .toList();
        if (next().isEmpty()) {
            throw new IllegalArgumentException("no day is like that");
        }
    }

    Optional<Instant> next() {
        return times.nextExecution(now).map(ZonedDateTime::toInstant);
    }

    Optional<Backup> latestComplete() {
        return backups.stream().filter(Backup::hasCompleted).findFirst();
    }

    /** One to a storage that the schedule no longer names may never end, and is not waited for. */
    Optional<Backup> running() {
        return backups.stream()
                .findFirst()
                .filter(backup -> !backup.hasCompleted()
                        && backup.getSpec().storage().equals(schedule.getSpec().storage()));
    }

    /** The Backup to create, if a time has come since the last was created and that is no longer running. */
    Optional<Backup> due() {
        if (isSuspended() || running().isPresent()) {
            return Optional.empty();
        }
        boolean isDue = backups.isEmpty()
                || times.nextExecution(created(backups.getFirst()).truncatedTo(ChronoUnit.MINUTES))
                        .filter(time -> !time.isAfter(now))
                        .isPresent();
        return isDue ? Optional.of(backup()) : Optional.empty();
    }

    /**
     * The oldest of those beyond the number to keep. Only complete backups of one cluster id at one url count, so those of an
     * empty cluster that has taken a lost one's name never push that one's out.
     */
    Optional<Backup> expired() {
        return latestComplete()
                .filter(_ -> !isSuspended())
                .flatMap(newest -> backups.stream()
                        .filter(backup -> backup.hasCompleted()
                                && Objects.equals(
                                        backup.getStatus().clusterId(),
                                        newest.getStatus().clusterId())
                                && backup.getSpec()
                                        .storage()
                                        .url()
                                        .equals(newest.getSpec().storage().url()))
                        .skip(schedule.getSpec().keep())
                        .reduce((_, older) -> older));
    }

    /** With the schedule's key if that opens it, since the Secret with which it was taken may be gone. */
    BackupStorage storageOf(Backup backup) {
        BackupStorage own = backup.getSpec().storage();
        BackupStorage current = schedule.getSpec().storage();
        return own.url().equals(current.url()) && Objects.equals(own.endpoint(), current.endpoint()) ? current : own;
    }

    private boolean isSuspended() {
        return Boolean.TRUE.equals(schedule.getSpec().suspended());
    }

    private Backup backup() {
        String name = schedule.getMetadata().getName();
        var backup = new Backup();
        backup.setMetadata(new ObjectMetaBuilder()
                .withNamespace(schedule.getMetadata().getNamespace())
                .withName(name + "-" + MINUTE.format(now))
                .addToLabels(LABEL, name)
                .build());
        backup.setSpec(
                new BackupSpec(schedule.getSpec().cluster(), schedule.getSpec().storage(), DeletionPolicy.RETAIN));
        return backup;
    }

    private static ZonedDateTime created(Backup backup) {
        return Instant.parse(backup.getMetadata().getCreationTimestamp()).atZone(ZoneOffset.UTC);
    }
}
