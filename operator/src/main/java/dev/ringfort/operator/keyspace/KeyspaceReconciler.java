package dev.ringfort.operator.keyspace;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.KeyspaceSettings;
import dev.ringfort.operator.contact.AdminClients;
import dev.ringfort.operator.contact.Line;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.report.Reporter;
import dev.ringfort.operator.report.Verdict;
import dev.ringfort.operator.resource.Keyspace;
import dev.ringfort.operator.resource.KeyspaceStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Observes a Keyspace, takes one step and reports. Its finalizer holds a deleted resource until the keyspace is released
 * or dropped. The SDK calls it from many threads, but from one at a time for each Keyspace.
 */
@ControllerConfiguration(name = "keyspace", finalizerName = "ringfort.dev/keyspace")
public final class KeyspaceReconciler implements Reconciler<Keyspace>, Cleaner<Keyspace> {
    private final KubernetesClient client;
    private final AdminClients admins;
    private final Reporter reporter;

    public KeyspaceReconciler(KubernetesClient client, AdminClients admins, Reporter reporter) {
        this.client = client;
        this.admins = admins;
        this.reporter = reporter;
    }

    private record Outcome(
            Verdict verdict,
            @Nullable String replication,
            @Nullable String progress) {}

    @Override
    public UpdateControl<Keyspace> reconcile(Keyspace resource, Context<Keyspace> context) {
        Outcome outcome = advance(resource);
        publish(resource, context, outcome);
        return UpdateControl.<Keyspace>noUpdate()
                .rescheduleAfter(outcome.verdict().recheckAfter());
    }

    @Override
    public DeleteControl cleanup(Keyspace resource, Context<Keyspace> context) {
        Outcome outcome = advance(resource);
        if (outcome.verdict().ready()) {
            return DeleteControl.defaultDelete();
        }
        publish(resource, context, outcome);
        return DeleteControl.noFinalizerRemoval()
                .rescheduleAfter(outcome.verdict().recheckAfter());
    }

    @Override
    public List<EventSource<?, Keyspace>> prepareEventSources(EventSourceContext<Keyspace> context) {
        return List.of(Line.watchClusters(
                Keyspace.class, keyspace -> keyspace.getSpec().cluster(), context));
    }

    private Outcome advance(Keyspace resource) {
        Optional<Sighting.Reached> reached = Optional.empty();
        Verdict verdict;
        try {
            Optional<Line> line = Line.from(resource, resource.getSpec().cluster(), client, admins);
            Sighting sighting = line.isPresent()
                    ? new KeyspaceObserver(client, line.get()).observe(resource)
                    : new Sighting.NoCluster();
            reached = sighting instanceof Sighting.Reached found ? Optional.of(found) : Optional.empty();
            verdict = take(
                    new KeyspacePlanner(resource).next(sighting),
                    resource,
                    () -> line.orElseThrow().admin());
        } catch (AdminException | KubernetesClientException | IllegalStateException e) {
            verdict = Verdict.of(Finding.failure(
                    Reason.ofCall(e, Reason.REPLICATION_CHANGE_REFUSED),
                    "reconcile keyspace " + resource.cqlName(),
                    e));
        }
        return new Outcome(
                verdict,
                reached.flatMap(Sighting.Reached::keyspace)
                        .map(keyspace -> KeyspacePlanner.describe(keyspace.replication()))
                        .orElse(null),
                reached.flatMap(found -> found.moveOf(resource.cqlName()))
                        .map(move -> move.percent() + "%")
                        .orElse(null));
    }

    private Verdict take(KeyspaceStep step, Keyspace resource, Supplier<AdminClient> admin) throws AdminException {
        String keyspace = resource.cqlName();
        var settings = new KeyspaceSettings(
                resource.getSpec().replication(), resource.getMetadata().getName());
        return switch (step) {
            case KeyspaceStep.Settled _ -> Verdict.READY;
            case KeyspaceStep.Wait(var finding) -> Verdict.of(finding);
            case KeyspaceStep.Create(var node) -> {
                admin.get().manageKeyspace(node, keyspace, settings);
                yield done(resource, "Created", "Created keyspace " + keyspace + ".");
            }
            case KeyspaceStep.Adopt(var node) -> {
                admin.get().manageKeyspace(node, keyspace, settings);
                yield done(resource, "Adopted", "Adopted the existing keyspace " + keyspace + ".");
            }
            case KeyspaceStep.Change(var node) -> {
                admin.get().manageKeyspace(node, keyspace, settings);
                yield done(
                        resource,
                        "ReplicationChanged",
                        "Keyspace " + keyspace + " is moving to the replication "
                                + KeyspacePlanner.describe(settings.replication()) + ".");
            }
            case KeyspaceStep.Release(var node, String manager) -> {
                admin.get().releaseKeyspace(node, keyspace, manager);
                yield done(
                        resource,
                        "Released",
                        "Keyspace " + keyspace + " keeps its data, and the resource " + manager
                                + " no longer manages it.");
            }
            case KeyspaceStep.Drop(var node) -> {
                admin.get().dropKeyspace(node, keyspace, resource.getMetadata().getName());
                yield done(resource, "Dropped", "Dropped keyspace " + keyspace + " and its data.");
            }
            case KeyspaceStep.Abandon _ -> {
                reporter.warn(
                        resource,
                        "NotDropped",
                        "Keyspace " + keyspace
                                + " was not dropped, since its Cluster is gone. Any data stays on the cluster's volumes.");
                yield Verdict.READY;
            }
        };
    }

    private Verdict done(Keyspace resource, String reason, String message) {
        reporter.note(resource, reason, message);
        return Verdict.UNCONFIRMED;
    }

    private void publish(Keyspace resource, Context<Keyspace> context, Outcome outcome) {
        reporter.publish(
                resource,
                context,
                outcome.verdict(),
                new KeyspacePlanner(resource).caution(),
                conditions -> new KeyspaceStatus(
                        resource.getMetadata().getGeneration(), conditions, outcome.replication(), outcome.progress()));
    }
}
