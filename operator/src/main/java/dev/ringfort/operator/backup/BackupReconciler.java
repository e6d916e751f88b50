package dev.ringfort.operator.backup;

import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.BackupInfo;
import dev.ringfort.admin.BackupRun;
import dev.ringfort.operator.contact.AdminClients;
import dev.ringfort.operator.contact.Line;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.report.Reporter;
import dev.ringfort.operator.report.Verdict;
import dev.ringfort.operator.resource.Backup;
import dev.ringfort.operator.resource.BackupStatus;
import dev.ringfort.operator.resource.Condition;
import dev.ringfort.operator.resource.DeletionPolicy;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes a Backup one step further and reports. A complete one is never looked at again, so it outlives its cluster. The SDK
 * calls it from many threads, but from one at a time for each Backup.
 */
@ControllerConfiguration(name = "backup", finalizerName = "ringfort.dev/backup")
public final class BackupReconciler implements Reconciler<Backup>, Cleaner<Backup> {
    private final KubernetesClient client;
    private final AdminClients admins;
    private final Reporter reporter;

    private record Outcome(Verdict verdict, BackupRun.@Nullable Progress progress) {
        static Outcome of(Finding finding) {
            return new Outcome(Verdict.of(finding), null);
        }
    }

    public BackupReconciler(KubernetesClient client, AdminClients admins, Reporter reporter) {
        this.client = client;
        this.admins = admins;
        this.reporter = reporter;
    }

    @Override
    public UpdateControl<Backup> reconcile(Backup resource, Context<Backup> context) {
        Outcome outcome = resource.hasCompleted() ? new Outcome(Verdict.READY, null) : advance(resource);
        publish(resource, context, outcome);
        return outcome.verdict().ready()
                ? UpdateControl.noUpdate()
                : UpdateControl.<Backup>noUpdate()
                        .rescheduleAfter(outcome.verdict().recheckAfter());
    }

    @Override
    public DeleteControl cleanup(Backup resource, Context<Backup> context) {
        Optional<Finding> obstacle =
                resource.getSpec().deletionPolicy() == DeletionPolicy.DELETE ? delete(resource) : Optional.empty();
        if (obstacle.isEmpty()) {
            return DeleteControl.defaultDelete();
        }
        Outcome outcome = Outcome.of(obstacle.get());
        publish(resource, context, outcome);
        return DeleteControl.noFinalizerRemoval()
                .rescheduleAfter(outcome.verdict().recheckAfter());
    }

    private Outcome advance(Backup resource) {
        String cluster = resource.getSpec().cluster();
        try {
            Line line = Line.from(resource, cluster, client, admins).orElse(null);
            if (line == null) {
                return Outcome.of(
                        Reason.CLUSTER_NOT_FOUND.because("There is no Cluster %s in this namespace yet.", cluster));
            }
            if (line.contact().isEmpty()) {
                return Outcome.of(waitingFor(cluster));
            }
            BackupRun.Progress progress = new BackupRun(
                            line.admin(), line.contact().get().node(), new StoredBackup(client, resource).name())
                    .advance();
            return new Outcome(
                    progress.isComplete()
                            ? Verdict.READY
                            : Verdict.of(Reason.UPLOADING.because("The members are uploading their files.")),
                    progress);
        } catch (AdminException | StorageKey.UnusableException | KubernetesClientException | IllegalStateException e) {
            return Outcome.of(StorageKey.failure(
                    Reason.BACKUP_REFUSED,
                    "take backup " + resource.getMetadata().getName(),
                    e));
        }
    }

    private Optional<Finding> delete(Backup resource) {
        String cluster = resource.getSpec().cluster();
        try {
            Line line = Line.from(resource, cluster, client, admins).orElse(null);
            if (line == null) {
                reporter.warn(
                        resource,
                        "NotDeleted",
                        "The backup stays in its storage, since its Cluster, which would delete it, is gone.");
            } else if (line.contact().isEmpty()) {
                return Optional.of(waitingFor(cluster));
            } else {
                new StoredBackup(client, resource).delete(line, line.contact().get());
            }
            return Optional.empty();
        } catch (AdminException | StorageKey.UnusableException | KubernetesClientException | IllegalStateException e) {
            return Optional.of(StorageKey.failure(
                    Reason.BACKUP_REFUSED,
                    "delete backup " + resource.getMetadata().getName(),
                    e));
        }
    }

    private static Finding waitingFor(String cluster) {
        return Reason.WAITING_FOR_CLUSTER.because("The backup waits for Cluster %s to serve.", cluster);
    }

    private void publish(Backup resource, Context<Backup> context, Outcome outcome) {
        reporter.publish(resource, context, outcome.verdict(), ready -> status(resource, ready, outcome.progress()));
    }

    private static BackupStatus status(Backup resource, Condition ready, BackupRun.@Nullable Progress progress) {
        long generation = ready.observedGeneration();
        if (resource.hasCompleted()) {
            BackupStatus old = resource.getStatus();
            return new BackupStatus(
                    generation, List.of(ready), null, old.clusterId(), old.begun(), old.bytes(), old.uploadedBytes());
        }
        if (progress == null || !progress.isComplete()) {
            return new BackupStatus(
                    generation,
                    List.of(ready),
                    progress == null ? null : progress.percent() + "%",
                    null,
                    null,
                    null,
                    null);
        }
        BackupInfo done = progress.backup();
        return new BackupStatus(
                generation,
                List.of(ready),
                null,
                String.valueOf(done.clusterId()),
                done.begun(),
                done.bytes(),
                done.uploadedBytes());
    }
}
