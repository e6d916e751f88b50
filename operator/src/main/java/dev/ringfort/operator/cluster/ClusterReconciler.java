package dev.ringfort.operator.cluster;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.Ports;
import dev.ringfort.operator.backup.Restoring;
import dev.ringfort.operator.contact.AdminClients;
import dev.ringfort.operator.ledger.LedgerSecret;
import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reporter;
import dev.ringfort.operator.report.Verdict;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.ClusterStatus;
import dev.ringfort.operator.resource.Keyspace;
import dev.ringfort.operator.resource.Role;
import dev.ringfort.operator.security.Keys;
import dev.ringfort.operator.survey.Survey;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.ErrorStatusUpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/**
 * Observes a Cluster, takes one step and reports. The SDK calls it from many threads, but from one at a time for each Cluster.
 */
@ControllerConfiguration(name = "cluster")
public final class ClusterReconciler implements Reconciler<Cluster> {
    private static final Duration AFTER_AN_ACTION = Duration.ofMillis(100);

    /** Each failure may have cost a timeout, and the observation ages meanwhile. */
    private static final int MAX_FAILURES = 8;

    private final KubernetesClient client;
    private final AdminClients admins;
    private final Reporter reporter;
    private final String defaultImage;

    public ClusterReconciler(KubernetesClient client, AdminClients admins, Reporter reporter, String defaultImage) {
        this.client = client;
        this.admins = admins;
        this.reporter = reporter;
        this.defaultImage = defaultImage;
    }

    @Override
    public UpdateControl<Cluster> reconcile(Cluster cluster, Context<Cluster> context) {
        var desired = new Desired(cluster, defaultImage, UUID.randomUUID());
        var secret = LedgerSecret.read(client, cluster.getMetadata().getNamespace(), desired.names());
        Keys keys = Keys.read(client, cluster);
        AdminClient admin = admins.of(keys);
        Observed observed = new Observer(client, admin, new Survey(admin, Ports.ADMIN)).observe(desired, secret);
        var securing = new Securing(
                desired, observed, keys, new SecurityObserver(client, admin).observe(desired, observed), Instant.now());

        Map<Step.Action, Finding> failures = new LinkedHashMap<>();
        Step step = takeOne(securing, new Actions(client, admin, reporter, cluster, secret), failures);

        List<Finding> findings = new ArrayList<>(failures.values());
        findings.addAll(securing.findings());
        findings.addAll(
                switch (step) {
                    case Step.Settled _ -> List.of();
                    case Step.Wait(var blockers) -> blockers;
                    case Step.Action _ -> unfinished(new Diagnosis(desired, observed).findings());
                });
        if (!cluster.isMarkedForDeletion() && !desired.spec().asksForPause()) {
            boolean formed = findings.isEmpty();
            observed.contacts()
                    .findFirst()
                    .flatMap(node -> new Restoring(client, admin, cluster).advance(node.address(), formed))
                    .ifPresent(findings::add);
        }
        var verdict = new Verdict(findings);
        // The finalizer's change has made the Cluster at hand outdated, or has let it go.
        if (!(step instanceof Step.Hold)) {
            reporter.publish(cluster, context, verdict, new Report(desired, observed)::status);
        }
        return UpdateControl.<Cluster>noUpdate()
                .rescheduleAfter(step instanceof Step.Action ? AFTER_AN_ACTION : verdict.recheckAfter());
    }

    @Override
    public ErrorStatusUpdateControl<Cluster> updateErrorStatus(
            Cluster cluster, Context<Cluster> context, Exception error) {
        String service = new Names(cluster.getMetadata().getName()).clients();
        reporter.publish(
                cluster,
                context,
                Verdict.of(Finding.failure("reconcile the cluster", error)),
                ready ->
                        new ClusterStatus(ready.observedGeneration(), List.of(ready), null, service, null, null, null));
        return ErrorStatusUpdateControl.noStatusUpdate();
    }

    /** The watches only say when to look. */
    @Override
    public List<EventSource<?, Cluster>> prepareEventSources(EventSourceContext<Cluster> context) {
        return List.of(
                watch(Pod.class, context),
                watch(StatefulSet.class, context),
                watch(Service.class, context),
                watch(PodDisruptionBudget.class, context),
                watchNaming(Keyspace.class, keyspace -> keyspace.getSpec().cluster(), context),
                watchNaming(Role.class, role -> role.getSpec().cluster(), context));
    }

    /** Returns the action that succeeded, or the planner's word when none is left. */
    private static Step takeOne(Securing securing, Actions actions, Map<Step.Action, Finding> failures) {
        Iterator<Step.Action> first = securing.actions().iterator();
        while (failures.size() < MAX_FAILURES) {
            Step step = first.hasNext()
                    ? first.next()
                    : Planner.next(securing.desired(), securing.observed(), failures.keySet());
            if (!(step instanceof Step.Action action)) {
                return step;
            }
            try {
                actions.take(action);
                return action;
            } catch (KubernetesClientException | AdminException e) {
                failures.put(action, action.failure(e));
            }
        }
        return new Step.Wait(List.of());
    }

    /** An action's effect has not been observed yet, so the cluster is not ready even if nothing else was amiss. */
    private static List<Finding> unfinished(List<Finding> findings) {
        return findings.isEmpty() ? Verdict.UNCONFIRMED.findings() : findings;
    }

    /** A keyspace's new replication may be what a datacenter waits for, and a Role that goes leaves a role to drop. */
    private static <T extends HasMetadata> EventSource<T, Cluster> watchNaming(
            Class<T> kind, Function<T, String> clusterOf, EventSourceContext<Cluster> context) {
        var configuration = InformerEventSourceConfiguration.from(kind, Cluster.class)
                .withNamespacesInheritedFromController()
                .withSecondaryToPrimaryMapper(resource -> Set.of(new ResourceID(
                        clusterOf.apply(resource), resource.getMetadata().getNamespace())))
                .build();
        return new InformerEventSource<>(configuration, context);
    }

    private static <T extends HasMetadata> EventSource<T, Cluster> watch(
            Class<T> kind, EventSourceContext<Cluster> context) {
        var configuration = InformerEventSourceConfiguration.from(kind, Cluster.class)
                .withNamespacesInheritedFromController()
                .withLabelSelector(Labels.MANAGED_BY + "=" + Labels.OPERATOR + "," + Labels.CLUSTER)
                .withSecondaryToPrimaryMapper(object -> Set.of(new ResourceID(
                        object.getMetadata().getLabels().get(Labels.CLUSTER),
                        object.getMetadata().getNamespace())))
                .build();
        return new InformerEventSource<>(configuration, context);
    }
}
