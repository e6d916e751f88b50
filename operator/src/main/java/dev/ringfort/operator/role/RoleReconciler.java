package dev.ringfort.operator.role;

import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.ManagedRole;
import dev.ringfort.admin.tls.Credentials;
import dev.ringfort.operator.contact.AdminClients;
import dev.ringfort.operator.contact.Line;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.report.Reporter;
import dev.ringfort.operator.report.Verdict;
import dev.ringfort.operator.resource.Role;
import dev.ringfort.operator.resource.RoleStatus;
import dev.ringfort.operator.security.LoginStep;
import dev.ringfort.operator.security.PublishedLogin;
import dev.ringfort.operator.security.Secrets;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.util.List;
import java.util.Optional;

/**
 * Observes a Role, takes one step and reports. It needs no finalizer: a role whose resource has gone is dropped by its
 * Cluster, also if that was away at the time. The SDK calls it from many threads, but from one at a time for each Role.
 */
@ControllerConfiguration(name = "role")
public final class RoleReconciler implements Reconciler<Role> {
    private final KubernetesClient client;
    private final AdminClients admins;
    private final Reporter reporter;

    public RoleReconciler(KubernetesClient client, AdminClients admins, Reporter reporter) {
        this.client = client;
        this.admins = admins;
        this.reporter = reporter;
    }

    @Override
    public UpdateControl<Role> reconcile(Role resource, Context<Role> context) {
        Verdict verdict = attempt(resource);
        reporter.publish(
                resource,
                context,
                verdict,
                ready -> new RoleStatus(ready.observedGeneration(), List.of(ready), resource.secretName()));
        return UpdateControl.<Role>noUpdate().rescheduleAfter(verdict.recheckAfter());
    }

    @Override
    public List<EventSource<?, Role>> prepareEventSources(EventSourceContext<Role> context) {
        return List.of(Line.watchClusters(Role.class, role -> role.getSpec().cluster(), context));
    }

    private Verdict attempt(Role resource) {
        String cluster = resource.getSpec().cluster();
        try {
            Optional<Line> line = Line.from(resource, cluster, client, admins);
            return line.isPresent()
                    ? advance(resource, line.get())
                    : Verdict.of(
                            Reason.CLUSTER_NOT_FOUND.because("There is no Cluster %s in this namespace yet.", cluster));
        } catch (AdminException | KubernetesClientException | IllegalStateException e) {
            return Verdict.of(Finding.failure(
                    Reason.ofCall(e, Reason.MANAGED_ELSEWHERE), "reconcile role " + resource.cqlName(), e));
        }
    }

    private Verdict advance(Role resource, Line line) throws AdminException {
        Optional<Credentials> credentials = line.keys().credentials();
        if (credentials.isEmpty()) {
            return Verdict.of(Reason.WAITING_FOR_CLUSTER.because(
                    "Cluster %s has no certificates yet.", resource.getSpec().cluster()));
        }
        var found = PublishedLogin.Found.read(
                client, resource, resource.secretName(), resource.getSpec().passwordSecretName());
        return switch (PublishedLogin.of(resource, line.cluster())
                .next(found, credentials.get().trust(), managedRoles(line))) {
            case LoginStep.Settled _ -> Verdict.READY;
            case LoginStep.Wait(var finding) -> Verdict.of(finding);
            case LoginStep.Publish(var secret) -> {
                Secrets.store(client, secret);
                reporter.note(resource, "Published", "Wrote Secret " + resource.secretName() + ".");
                yield Verdict.UNCONFIRMED;
            }
            case LoginStep.Manage(var role) -> {
                line.admin().manageRole(line.contact().orElseThrow().node(), role);
                reporter.note(resource, "Applied", "Role " + resource.cqlName() + " has its password and grants.");
                yield Verdict.UNCONFIRMED;
            }
        };
    }

    /** A cluster takes no other role before its superuser. */
    private static Optional<List<ManagedRole>> managedRoles(Line line) throws AdminException {
        return line.contact().isEmpty()
                ? Optional.empty()
                : Optional.of(line.admin().managedRoles(line.contact().get().node()))
                        .filter(roles -> roles.stream().anyMatch(ManagedRole::superuser));
    }
}
