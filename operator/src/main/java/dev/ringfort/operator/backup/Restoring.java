package dev.ringfort.operator.backup;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.BackupClient;
import dev.ringfort.admin.BackupName;
import dev.ringfort.admin.RestoreRun;
import dev.ringfort.admin.Restored;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.Restore;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.InetSocketAddress;
import java.util.Optional;

/** Takes a cluster's restore one step further. The ring's metadata says whether it has begun or is done, so it happens once. */
public record Restoring(KubernetesClient client, AdminClient admin, Cluster cluster) {
    /**
     * Gives what keeps the cluster from serving on that account.
     *
     * @param formed whether the ring is as the spec has it. A restore waits for that, so that no data has to move afterwards
     */
    public Optional<Finding> advance(InetSocketAddress contact, boolean formed) {
        Restore wanted = cluster.getSpec().restore();
        if (wanted == null && !formed) {
            return Optional.empty();
        }
        try {
            Restored restored = new BackupClient(admin).restored(contact);
            if (wanted == null || restored.done()) {
                return Optional.of(restored)
                        .filter(Restored::isUnderWay)
                        .map(_ -> Reason.RESTORE_REFUSED.because(
                                "The restore of backup %s is half done, so clients are refused. Delete the Cluster with the deletionPolicy Retain, and apply it again with spec.restore.",
                                String.valueOf(restored.name())));
            }
            if (!formed && !restored.isUnderWay()) {
                return Optional.of(
                        Reason.RESTORING.because("Backup %s is restored once every node has joined.", wanted.backup()));
            }
            int percent = new RestoreRun(
                            admin,
                            contact,
                            new BackupName(StorageKey.open(client, cluster, wanted.storage()), wanted.backup(), null))
                    .advance();
            return Optional.of(
                    Reason.RESTORING.because("Backup %s is being restored: %d%%.", wanted.backup(), percent));
        } catch (AdminException | StorageKey.UnusableException | KubernetesClientException e) {
            return Optional.ofNullable(wanted)
                    .map(found -> StorageKey.failure(Reason.RESTORE_REFUSED, "restore backup " + found.backup(), e));
        }
    }
}
