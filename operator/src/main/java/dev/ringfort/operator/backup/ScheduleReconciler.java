package dev.ringfort.operator.backup;

import dev.ringfort.admin.AdminException;
import dev.ringfort.operator.contact.AdminClients;
import dev.ringfort.operator.contact.Line;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.report.Reporter;
import dev.ringfort.operator.report.Verdict;
import dev.ringfort.operator.resource.Backup;
import dev.ringfort.operator.resource.BackupSchedule;
import dev.ringfort.operator.resource.BackupScheduleStatus;
import dev.ringfort.operator.resource.Condition;
import dev.ringfort.operator.resource.Status;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Takes one step for a BackupSchedule and reports. The SDK calls it from many threads, but from one at a time for each schedule. */
@ControllerConfiguration(name = "backupschedule")
public final class ScheduleReconciler implements Reconciler<BackupSchedule> {
    private final KubernetesClient client;
    private final AdminClients admins;
    private final Reporter reporter;

    public ScheduleReconciler(KubernetesClient client, AdminClients admins, Reporter reporter) {
        this.client = client;
        this.admins = admins;
        this.reporter = reporter;
    }

    @Override
    public UpdateControl<BackupSchedule> reconcile(BackupSchedule resource, Context<BackupSchedule> context) {
        List<Backup> backups = client.resources(Backup.class)
                .inNamespace(resource.getMetadata().getNamespace())
                .withLabel(Timetable.LABEL, resource.getMetadata().getName())
                .list()
                .getItems();
        Optional<Timetable> timetable = Optional.empty();
        Verdict verdict;
        try {
            timetable = Optional.of(new Timetable(resource, backups, Instant.now()));
            verdict = advance(resource, timetable.get());
        } catch (IllegalArgumentException e) {
            verdict = Verdict.of(Finding.failure(
                    Reason.INVALID_SCHEDULE, "read spec.schedule, which has the five fields of cron", e));
        } catch (AdminException | StorageKey.UnusableException | KubernetesClientException | IllegalStateException e) {
            verdict = Verdict.of(StorageKey.failure(Reason.BACKUP_REFUSED, "keep to the schedule", e));
        }
        String latest = timetable
                .flatMap(Timetable::latestComplete)
                .map(backup -> backup.getMetadata().getName())
                .orElse(null);
        String next = timetable.flatMap(Timetable::next).map(Instant::toString).orElse(null);
        reporter.publish(
                resource,
                context,
                verdict,
                ready -> new BackupScheduleStatus(ready.observedGeneration(), List.of(ready), latest, next));
        return UpdateControl.<BackupSchedule>noUpdate().rescheduleAfter(verdict.recheckAfter());
    }

    /** New backups come first, so that one which cannot be deleted holds none back. */
    private Verdict advance(BackupSchedule resource, Timetable timetable)
            throws AdminException, StorageKey.UnusableException {
        Optional<Backup> due = timetable.due();
        if (due.isPresent()) {
            client.resource(due.get()).create();
            reporter.note(
                    resource,
                    "Scheduled",
                    "Created Backup " + due.get().getMetadata().getName() + ".");
            return Verdict.UNCONFIRMED;
        }
        Optional<Backup> expired = timetable.expired();
        if (expired.isPresent()) {
            return expire(resource, timetable, expired.get());
        }
        return timetable
                .running()
                .map(backup -> Verdict.of(Reason.UPLOADING.because(
                        "Backup %s is not complete yet. %s",
                        backup.getMetadata().getName(),
                        Optional.ofNullable(backup.getStatus())
                                .flatMap(Status::ready)
                                .map(Condition::message)
                                .orElse("It has just been created."))))
                .orElse(Verdict.READY);
    }

    /** From the storage first, since the resource is all that says that it is there. */
    private Verdict expire(BackupSchedule resource, Timetable timetable, Backup backup)
            throws AdminException, StorageKey.UnusableException {
        String name = backup.getMetadata().getName();
        Optional<Line> line = Line.from(resource, resource.getSpec().cluster(), client, admins);
        Optional<Line.Contact> contact = line.flatMap(Line::contact);
        if (line.isEmpty() || contact.isEmpty()) {
            return Verdict.of(Reason.WAITING_FOR_CLUSTER.because(
                    "Backup %s is deleted once Cluster %s serves.",
                    name, resource.getSpec().cluster()));
        }
        new StoredBackup(client, backup, timetable.storageOf(backup)).delete(line.get(), contact.get());
        client.raw(
                "/apis/%s/namespaces/%s/%s/%s"
                        .formatted(
                                backup.getApiVersion(), backup.getMetadata().getNamespace(), backup.getPlural(), name),
                "DELETE",
                new DeleteOptionsBuilder()
                        .withNewPreconditions(null, backup.getMetadata().getUid())
                        .build());
        reporter.note(resource, "Expired", "Deleted backup " + name + ".");
        return Verdict.UNCONFIRMED;
    }
}
