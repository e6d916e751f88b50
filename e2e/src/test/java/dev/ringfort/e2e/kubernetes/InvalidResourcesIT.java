package dev.ringfort.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.e2e.program.Program;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InvalidResourcesIT {
    @RegisterExtension
    static final Scenario SCENARIO = new Scenario("invalid-resources");

    @Test
    void aDatacenterWithoutNodesIsRefused() {
        assertThat(refusalOf("Cluster", "{datacenters: [{name: dc_east, nodes: 0}], storage: {size: 1Gi}}"))
                .contains("spec.datacenters[0].nodes", "greater than or equal to 1");
    }

    @Test
    void twoDatacentersOfOneNameAreRefused() {
        assertThat(refusalOf(
                        "Cluster",
                        "{datacenters: [{name: dc_east, nodes: 3}, {name: dc_east, nodes: 1}], storage: {size: 1Gi}}"))
                .contains("spec.datacenters[1]", "Duplicate", "dc_east");
    }

    @Test
    void aKeyspaceWithoutReplicationIsRefused() {
        assertThat(refusalOf("Keyspace", "{cluster: shop}")).contains("spec.replication", "Required");
    }

    @Test
    void aClusterWhoseEveryDatacenterIsLostIsRefused() {
        assertThat(refusalOf("Cluster", "{datacenters: [{name: dc_east, nodes: 3, lost: true}]}"))
                .contains("spec.datacenters", "must not be lost");
    }

    @Test
    void aThroughputWithoutAUnitIsRefused() {
        assertThat(refusalOf("Cluster", "{datacenters: [{name: dc_east, nodes: 3}], config: {streamThroughput: 100}}"))
                .contains("spec.config.streamThroughput");
    }

    @Test
    void settingsWithWhichNoNodeWouldStartAreRefused() {
        assertThat(
                        refusalOf(
                                "Cluster",
                                "{datacenters: [{name: dc_east, nodes: 3}], config: {streamThroughput: 32Ki}, resources: {limits: {memory: 200Mi}}}"))
                .contains("spec.config.streamThroughput", "spec.resources.limits.memory");
    }

    @Test
    void aGrantThatCouldNotBeMadeIsRefused() {
        assertThat(refusalOf("Role", "{cluster: shop, grants: [{keyspace: app, table: t, permissions: [CREATE]}]}"))
                .contains("CREATE is granted on a keyspace");
        assertThat(refusalOf("Role", "{cluster: shop, grants: [{keyspace: 'app TO x; --', permissions: [READ]}]}"))
                .contains("spec.grants[0].keyspace", "spec.grants[0].permissions[0]");
    }

    @Test
    void aWorkloadGroupThatNoNodeWouldTakeIsRefused() {
        String cluster = "{datacenters: [{name: dc_east, nodes: 3}], workloadGroups: [%s]}";

        assertThat(
                        refusalOf(
                                "Cluster",
                                cluster.formatted(
                                        "{name: a, queryConsistency: Soft, maxStaleness: soon, forbiddenConsistencyLevels: [MOST]}")))
                .contains("WeakAffinitizedByQuery", "spec.workloadGroups[0].maxStaleness", "LOCAL_QUORUM");
        assertThat(refusalOf(
                        "Cluster",
                        cluster.formatted("{name: a, maxStaleness: 25h, roles: [web]}, {name: b, roles: [web]}")))
                .contains("at most 24h", "only one workload group");
    }

    private static String refusalOf(String kind, String spec) {
        Program.Outcome outcome = SCENARIO.kubectl("apply", "-f", "-")
                .reading("""
                apiVersion: ringfort.dev/v1alpha1
                kind: %s
                metadata: {name: invalid}
                spec: %s
                """.formatted(kind, spec))
                .attempt();
        assertThat(outcome.exitCode()).as(outcome.output()).isNotZero();
        return outcome.output();
    }
}
