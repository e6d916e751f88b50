package dev.ringfort.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.admin.ManagedGroup;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.report.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GroupingTest {
    private static final String PLAIN = "datacenters: [{name: east, nodes: 3}]";
    private static final String GROUPED = PLAIN + ", workloadGroups: [{name: web, roles: [shop]}]";
    private static final ManagedGroup WEB = new ManagedGroup("web", "Strong", 60_000L, List.of(), List.of("shop"));

    private final World world = World.settled(PLAIN);

    @Test
    void theGroupsAreSetInOneStepThatRestartsNothingAndGoWithTheSpec() {
        world.edit(
                PLAIN
                        + ", workloadGroups: [{name: web, roles: [shop]}, {name: default, forbiddenConsistencyLevels: [ANY, ALL]}]");

        assertThat(world.settle()).isEmpty();
        assertThat(world.taken).singleElement().isInstanceOf(Step.SetGroups.class);
        assertGroups(world, new ManagedGroup("default", "Strong", 60_000L, List.of("ALL", "ANY"), List.of()), WEB);

        world.edit(PLAIN);
        assertThat(world.settle()).isEmpty();
        assertGroups(world);
    }

    @ParameterizedTest
    @CsvSource({
        "Strong, 0s, 0",
        "Weak, 500ms, 500",
        "Weak, 30s, 30000",
        "WeakAffinitizedByQuery, 5m, 300000",
        "WeakAffinitizedByDatabase, 24h, 86400000"
    })
    void theNodesGetWhatTheSpecSays(String consistency, String staleness, long millis) {
        world.edit(PLAIN
                + ", workloadGroups: [{name: web, queryConsistency: %s, maxStaleness: %s}]"
                        .formatted(consistency, staleness));

        assertThat(world.settle()).isEmpty();
        assertGroups(world, new ManagedGroup("web", consistency, millis, List.of(), List.of()));
    }

    @Test
    void aNewClusterGetsItsGroups() {
        assertGroups(World.settled(GROUPED), WEB);
    }

    @Test
    void anotherOrderIsNoChange() {
        var ordered = World.settled(PLAIN + ", workloadGroups: [{name: a, roles: [p, q]}, {name: b}]");
        ordered.edit(PLAIN + ", workloadGroups: [{name: b}, {name: a, roles: [q, p], maxStaleness: 1m}]");

        assertThat(ordered.settle()).isEmpty();
        assertThat(ordered.taken).isEmpty();
    }

    @Test
    void withoutAQuorumTheGroupsWaitAndTheClusterSaysSo() {
        world.hung.addAll(List.of(new Slot("east", 1), new Slot("east", 2)));
        world.edit(GROUPED);

        assertThat(world.settle()).anyMatch(finding -> finding.message().contains("workload groups"));
        assertGroups(world);

        world.hung.clear();
        assertThat(world.settle()).isEmpty();
        assertGroups(world, WEB);
    }

    @Test
    void aRefusalKeepsTheClusterFromBeingReadyAndHoldsBackNothingElse() {
        world.rejected = Step.SetGroups.class::isInstance;
        world.edit(GROUPED + ", image: 'node:2'");

        assertThat(world.reasons()).contains(Reason.RECONCILE_FAILED);
        assertThat(world.taken(Step.Restart.class)).hasSize(3);
    }

    @Test
    void silenceIsNotTakenForHavingNoGroups() {
        world.nodes.groups = new Grouping.Seen.Untold();

        assertThat(world.reasons()).containsExactly(Reason.MEMBER_UNREACHABLE);
    }

    @Test
    void oldNodesAreLeftAloneAndMatterOnlyOnceTheSpecHasGroups() {
        world.nodes.groups = new Grouping.Seen.TooOld();
        assertThat(world.settle()).isEmpty();

        world.edit(GROUPED);
        assertThat(world.reasons()).containsExactly(Reason.NODES_TOO_OLD);
        assertThat(world.taken).isEmpty();

        world.edit(GROUPED + ", image: 'node:2'");
        world.runUntil(() -> world.taken(Step.Restart.class).size() == 3);
        world.nodes.groups = new Grouping.Seen.Groups(ManagedGroup.All.NONE);
        assertThat(world.settle()).isEmpty();
        assertGroups(world, WEB);
    }

    private static void assertGroups(World world, ManagedGroup... groups) {
        assertThat(world.nodes.groups).isEqualTo(new Grouping.Seen.Groups(new ManagedGroup.All(List.of(groups))));
    }
}
