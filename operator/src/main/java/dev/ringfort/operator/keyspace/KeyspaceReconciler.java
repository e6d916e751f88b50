package dev.ringfort.operator.keyspace;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.KeyspaceSettings;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.report.Reporter;
import dev.ringfort.operator.report.Verdict;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.Keyspace;
import dev.ringfort.operator.resource.KeyspaceStatus;
import dev.ringfort.operator.survey.Survey;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Observes a Keyspace, takes one step and reports. Its finalizer holds a deleted resource until the keyspace is released
 * or dropped. The SDK calls it from many threads, but from one at a time for each Keyspace.
 */
@ControllerConfiguration(name = "keyspace", finalizerName = "ringfort.dev/keyspace")
public final class KeyspaceReconciler implements Reconciler<Keyspace>, Cleaner<Keyspace> {
    private static final Verdict UNCONFIRMED = Verdict.of(Reason.PROGRESSING.because("The spec is being applied."));
    private static final Duration AFTER_AN_ACTION = Duration.ofMillis(500);

    private final AdminClient admin;
    private final KeyspaceObserver observer;
    private final Reporter reporter;

    public KeyspaceReconciler(KubernetesClient client, AdminClient admin, Survey survey, Reporter reporter) {
        this.admin = admin;
        this.observer = new KeyspaceObserver(client, admin, survey);
        this.reporter = reporter;
    }

    private record Outcome(
            Verdict verdict,
            @Nullable String replication,
            @Nullable String progress) {
        Duration recheckAfter() {
            return verdict.equals(UNCONFIRMED) ? AFTER_AN_ACTION : verdict.recheckAfter();
        }
    }

    @Override
    public UpdateControl<Keyspace> reconcile(Keyspace resource, Context<Keyspace> context) {
        Outcome outcome = advance(resource);
        publish(resource, context, outcome);
        return UpdateControl.<Keyspace>noUpdate().rescheduleAfter(outcome.recheckAfter());
    }

    @Override
    public DeleteControl cleanup(Keyspace resource, Context<Keyspace> context) {
        Outcome outcome = advance(resource);
        if (outcome.verdict().ready()) {
            return DeleteControl.defaultDelete();
        }
        publish(resource, context, outcome);
        return DeleteControl.noFinalizerRemoval().rescheduleAfter(outcome.recheckAfter());
    }

    /** A change in a Cluster, its status included, may be what its Keyspaces wait for. */
    @Override
    public List<EventSource<?, Keyspace>> prepareEventSources(EventSourceContext<Keyspace> context) {
        var clusters = InformerEventSourceConfiguration.from(Cluster.class, Keyspace.class)
                .withNamespacesInheritedFromController()
                .withSecondaryToPrimaryMapper(cluster -> context.getPrimaryCache()
                        .list(
                                cluster.getMetadata().getNamespace(),
                                keyspace -> keyspace.getSpec()
                                        .cluster()
                                        .equals(cluster.getMetadata().getName()))
                        .map(ResourceID::fromResource)
                        .collect(Collectors.toSet()))
                .build();
        return List.of(new InformerEventSource<>(clusters, context));
    }

    private Outcome advance(Keyspace resource) {
        Optional<Sighting.Reached> reached = Optional.empty();
        Verdict verdict;
        try {
            Sighting sighting = observer.observe(resource);
            reached = sighting instanceof Sighting.Reached found ? Optional.of(found) : Optional.empty();
            verdict = take(new KeyspacePlanner(resource).next(sighting), resource);
        } catch (AdminException | KubernetesClientException | IllegalStateException e) {
            verdict = Verdict.of(Finding.failure(reasonOf(e), "reconcile keyspace " + resource.cqlName(), e));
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

    private static Reason reasonOf(Exception error) {
        return switch (error) {
            case AdminException.Refused e when e.status() == HTTP_CONFLICT -> Reason.REPLICATION_CHANGE_REFUSED;
            case AdminException.Refused e when e.status() == HTTP_UNAVAILABLE -> Reason.WAITING_FOR_CLUSTER;
            case AdminException.Unanswered _ -> Reason.WAITING_FOR_CLUSTER;
            default -> Reason.RECONCILE_FAILED;
        };
    }

    private Verdict take(KeyspaceStep step, Keyspace resource) throws AdminException {
        String keyspace = resource.cqlName();
        var settings = new KeyspaceSettings(
                resource.getSpec().replication(), resource.getMetadata().getName());
        return switch (step) {
            case KeyspaceStep.Settled _ -> Verdict.READY;
            case KeyspaceStep.Wait(var finding) -> Verdict.of(finding);
            case KeyspaceStep.Create(var node) -> {
                admin.manageKeyspace(node, keyspace, settings);
                yield done(resource, "Created", "Created keyspace " + keyspace + ".");
            }
            case KeyspaceStep.Adopt(var node) -> {
                admin.manageKeyspace(node, keyspace, settings);
                yield done(resource, "Adopted", "Adopted the existing keyspace " + keyspace + ".");
            }
            case KeyspaceStep.Change(var node) -> {
                admin.manageKeyspace(node, keyspace, settings);
                yield done(
                        resource,
                        "ReplicationChanged",
                        "Keyspace " + keyspace + " is moving to the replication "
                                + KeyspacePlanner.describe(settings.replication()) + ".");
            }
            case KeyspaceStep.Release(var node, String manager) -> {
                admin.releaseKeyspace(node, keyspace, manager);
                yield done(
                        resource,
                        "Released",
                        "Keyspace " + keyspace + " keeps its data, and the resource " + manager
                                + " no longer manages it.");
            }
            case KeyspaceStep.Drop(var node) -> {
                admin.dropKeyspace(node, keyspace, resource.getMetadata().getName());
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
        return UNCONFIRMED;
    }

    private void publish(Keyspace resource, Context<Keyspace> context, Outcome outcome) {
        reporter.publish(
                resource,
                context,
                outcome.verdict(),
                ready -> new KeyspaceStatus(
                        ready.observedGeneration(), List.of(ready), outcome.replication(), outcome.progress()));
    }
}
