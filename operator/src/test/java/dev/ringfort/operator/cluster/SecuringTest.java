package dev.ringfort.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.admin.ManagedRole;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.security.Keys;
import dev.ringfort.operator.security.PublishedLogin;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyIngressRule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SecuringTest {
    private static final String NODES = "datacenters: [{name: east, nodes: 3}]";

    private final World world = World.settled(NODES);
    private final Map<String, Secret> secrets = new HashMap<>();
    private final List<ManagedRole> managed = new ArrayList<>();
    private final Set<String> resources = new HashSet<>();
    private NetworkPolicy policy;
    private String operatorNamespace = "operators";

    @BeforeEach
    void secure() {
        assertThat(settle())
                .containsExactly(
                        "write Secret shop-ca",
                        "write Secret shop-tls",
                        "apply NetworkPolicy shop-nodes",
                        "write Secret shop-superuser",
                        "give role admin its password");
        load();
    }

    @Test
    void aSecuredClusterNeedsNoWriteAndHasNoFinding() {
        assertThat(settle()).isEmpty();
        assertThat(securing().findings()).isEmpty();
    }

    @Test
    void aSecondAuthorityWaitsUntilEveryNodeHasLoadedTheFirst() {
        world.edit(NODES + ", security: {authorityGeneration: 1}");
        assertThat(settle()).contains("write Secret shop-ca");

        world.edit(NODES + ", security: {authorityGeneration: 2}");
        assertThat(settle()).isEmpty();
        assertThat(securing().findings()).map(Finding::reason).containsOnly(Reason.CERTIFICATE_RENEWING);

        load();
        assertThat(settle()).contains("write Secret shop-ca");
    }

    @Test
    void onlyTheRoleOfAResourceThatHasGoneIsDropped() {
        managed.add(new ManagedRole("kept", "Role kept", "1", false, true, List.of()));
        managed.add(new ManagedRole("gone", "Role gone", "1", false, true, List.of()));
        resources.add("Role kept");

        settle();

        assertThat(managed).map(ManagedRole::name).containsExactly("admin", "kept");
    }

    @Test
    void thePolicyOpensTheInnerPortsOnlyToNodesAndTheOperatorAndFollowsIt() {
        operatorNamespace = "elsewhere";
        settle();

        Map<Integer, String> allowed = policy.getSpec().getIngress().stream()
                .collect(Collectors.toMap(
                        rule -> rule.getPorts().getFirst().getPort().getIntVal(),
                        rule -> rule.getFrom().toString()));
        assertThat(allowed)
                .containsOnlyKeys(9042, 9180, 7000, 7080)
                .containsEntry(9042, "[]")
                .containsEntry(9180, "[]");
        assertThat(allowed.get(7000)).contains("ringfort.dev/cluster=shop").doesNotContain("elsewhere");
        assertThat(allowed.get(7080)).contains("ringfort.dev/cluster=shop", "elsewhere");

        world.edit(NODES + ", security: {networkPolicy: false}");
        assertThat(settle()).containsExactly("delete NetworkPolicy shop-nodes");
    }

    @Test
    void whatOthersAddToThePolicyStaysButOpenedPortsDoNot() {
        policy.getSpec().setPolicyTypes(List.of("Ingress", "Egress"));
        policy.getSpec().setEgress(List.of(new NetworkPolicyEgressRule()));
        assertThat(settle()).isEmpty();

        policy.getSpec().setIngress(List.of(new NetworkPolicyIngressRule()));
        assertThat(settle()).containsExactly("apply NetworkPolicy shop-nodes");

        policy.getMetadata().setLabels(Map.of());
        policy.getSpec().setIngress(List.of());
        assertThat(settle()).isEmpty();
    }

    private void load() {
        world.nodes.credentials = securing().keys().credentials().orElseThrow().fingerprint();
    }

    @CanIgnoreReturnValue
    private List<String> settle() {
        List<String> taken = new ArrayList<>();
        for (var due = securing().actions(); !due.isEmpty(); due = securing().actions()) {
            taken.add(due.getFirst().describe());
            assertThat(taken).hasSizeLessThan(10);
            switch (due.getFirst()) {
                case Step.Store(Secret secret) ->
                    secrets.put(secret.getMetadata().getName(), secret);
                case Step.Apply(NetworkPolicy manifest) -> policy = manifest;
                case Step.Remove _ -> policy = null;
                case Step.SetRole set -> managed.add(set.role().role());
                case Step.DropRole drop ->
                    managed.removeIf(role -> role.managedBy().equals(drop.managedBy()));
                default -> throw new AssertionError(taken.getLast());
            }
        }
        return taken;
    }

    private Securing securing() {
        Desired desired = world.desired();
        var seen = new Securing.Seen(
                new PublishedLogin.Found(secret("shop-superuser"), null, Optional.empty()),
                Optional.of(managed),
                resources,
                Optional.ofNullable(policy),
                desired.manifests().policy(operatorNamespace));
        return new Securing(
                desired,
                world.observe(),
                new Keys(world.cluster, secret("shop-ca"), secret("shop-tls")),
                seen,
                Instant.now());
    }

    private Optional<Secret> secret(String name) {
        return Optional.ofNullable(secrets.get(name));
    }
}
