package dev.ringfort.operator.cluster;

import dev.ringfort.admin.ManagedRole;
import dev.ringfort.admin.tls.Credentials;
import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.security.Keys;
import dev.ringfort.operator.security.LoginStep;
import dev.ringfort.operator.security.PublishedLogin;
import dev.ringfort.operator.survey.Answer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Keeps a cluster closed to strangers: its certificates, its superuser, its NetworkPolicy, and no login left behind by
 * a Role that has gone. None of it disturbs the ring, so it goes on whatever else is under way.
 */
record Securing(Desired desired, Observed observed, Keys keys, Seen seen, Instant now) {
    /**
     * What was found beside the ring.
     *
     * @param managed the roles that resources manage, unless no node told
     * @param wantedOwners the Roles that name this cluster, listed after the roles were
     * @param wantedPolicy as it would be for this operator
     */
    record Seen(
            PublishedLogin.Found superuser,
            Optional<List<ManagedRole>> managed,
            Set<String> wantedOwners,
            Optional<NetworkPolicy> policy,
            NetworkPolicy wantedPolicy) {}

    /** A new Secret is different each time, so only one of the answers may be acted on. */
    List<Step.Action> actions() {
        if (desired.cluster().isMarkedForDeletion()) {
            return List.of();
        }
        Stream<Step.Action> certificates =
                keys.due(now, loadedEverywhere()).stream().map(Step.Store::new);
        return Stream.of(certificates, policy(), superuser().stream().flatMap(this::actionOf), orphans())
                .flatMap(Function.identity())
                .toList();
    }

    List<Finding> findings() {
        if (desired.cluster().isMarkedForDeletion()) {
            return List.of();
        }
        // While no node serves, there is more telling news than that the superuser waits.
        Stream<Finding> login = superuser().stream()
                .flatMap(step -> step instanceof LoginStep.Wait(var finding) ? Stream.of(finding) : Stream.empty())
                .filter(finding -> finding.reason().needsUser() || contact().isPresent());
        Stream<Finding> loading = behind().map(pod -> Reason.CERTIFICATE_RENEWING.because(
                "Pod %s has yet to load the new certificates. Kubernetes takes a minute or two to pass them on.",
                pod.name()));
        return Stream.of(keys.trouble().stream(), login, loading)
                .flatMap(Function.identity())
                .toList();
    }

    private Stream<NodePod> behind() {
        Optional<String> current = keys.credentials().map(Credentials::fingerprint);
        return observed.pods()
                .filter(pod -> pod.enrolled()
                        .filter(node -> !current.equals(Optional.ofNullable(node.credentials())))
                        .isPresent());
    }

    private boolean loadedEverywhere() {
        return behind().findAny().isEmpty()
                && observed.pods().allMatch(pod -> pod.down() || !(pod.answer() instanceof Answer.Silent));
    }

    private Stream<Step.Action> policy() {
        if (!desired.spec().securitySettings().asksForPolicy()) {
            return seen.policy().stream().filter(desired::owns).map(Step.Remove::new);
        }
        return seen.policy().filter(this::mayStay).isPresent()
                ? Stream.empty()
                : Stream.of(new Step.Apply(seen.wantedPolicy()));
    }

    /** A user's own policy of that name stays, as does whatever others have added beside the incoming rules. */
    private boolean mayStay(NetworkPolicy found) {
        NetworkPolicySpec has = found.getSpec();
        NetworkPolicySpec wanted = seen.wantedPolicy().getSpec();
        return !Labels.carries(found, Labels.of(desired.names().cluster()))
                || (desired.owns(found)
                        && has.getPodSelector().equals(wanted.getPodSelector())
                        && has.getIngress().equals(wanted.getIngress())
                        && has.getPolicyTypes().containsAll(wanted.getPolicyTypes()));
    }

    private Optional<LoginStep> superuser() {
        return keys.credentials()
                .map(found -> PublishedLogin.ofSuperuser(desired.cluster(), seen.superuser())
                        .next(seen.superuser(), found.trust(), seen.managed()));
    }

    private Stream<Step.Action> actionOf(LoginStep step) {
        return switch (step) {
            case LoginStep.Publish(var secret) -> Stream.of(new Step.Store(secret));
            case LoginStep.Manage(var role) -> contact().stream().map(node -> new Step.SetRole(node, role));
            case LoginStep.Wait _, LoginStep.Settled _ -> Stream.empty();
        };
    }

    private Stream<Step.Action> orphans() {
        return seen.managed().stream()
                .flatMap(List::stream)
                .filter(role -> PublishedLogin.isOfARoleResource(role)
                        && !seen.wantedOwners().contains(role.managedBy()))
                .flatMap(
                        role -> contact().stream().map(node -> new Step.DropRole(node, role.name(), role.managedBy())));
    }

    private Optional<InetSocketAddress> contact() {
        return observed.contactWithQuorum().map(Answer.Enrolled::address);
    }
}
