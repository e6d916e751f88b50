package dev.ringfort.operator.cluster;

import static dev.ringfort.operator.cluster.World.NAMES;
import static dev.ringfort.operator.cluster.World.sized;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.admin.AdminException.Refused;
import dev.ringfort.admin.Ring.Member.State;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.ClusterStatus.DatacenterStatus;
import dev.ringfort.operator.resource.ClusterStatus.MemberStatus;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Taking members out of a settled cluster of five nodes in east and two in west. */
class ShrinkingTest {
    private static final Slot LAST = new Slot("east", 4);
    private static final String EAST_ALONE = "datacenters: [{name: east, nodes: 5}]";

    private final World world = World.settled(sized(5, 2));

    @Test
    void membersLeaveOneAtATimeFromTheHighestOrdinalAndNothingRestarts() {
        world.edit(sized(3, 2));
        world.runUntil(() -> {
            assertThat(world.nodes.members(State.LEAVING)).hasSizeLessThan(2);
            return world.nodes.ring.size() == 5;
        });

        assertThat(world.settle()).isEmpty();
        assertThat(world.taken(Step.Decommission.class))
                .extracting(Step.Decommission::pod)
                .containsExactly(NAMES.pod(LAST), NAMES.pod(new Slot("east", 3)));
        assertThat(world.volumes).hasSize(5);
        assertThat(world.pods).hasSize(5);
        assertThat(world.taken).noneMatch(action -> action instanceof Step.Apply || action instanceof Step.Restart);
    }

    @Test
    void theClaimOfALeavingMemberThatIsDeclaredLostIsKept() throws Refused {
        world.edit(sized(4, 2));
        world.runUntil(() -> world.nodes.members(State.LEAVING).count() == 1);
        world.hung.add(LAST);
        world.tick();
        world.nodes.remove(List.of(world.hostId(LAST)));

        assertThat(world.settle()).isEmpty();
        assertThat(world.volumes.get(LAST).deleting).isFalse();
    }

    @Test
    void podAndClaimStayUntilTheMetadataSaysThatTheMemberHasLeft() {
        UUID leaving = world.hostId(LAST);
        world.edit(sized(4, 2));
        world.runUntil(() -> world.nodes.ring.get(leaving).tokens == 0);
        world.hung.add(LAST);

        assertThat(world.settle()).isNotEmpty();
        assertThat(world.pods).containsKey(LAST);
        assertThat(world.volumes.get(LAST).deleting).isFalse();

        world.hung.clear();
        assertThat(world.settle()).isEmpty();
        assertThat(world.volumes).doesNotContainKey(LAST);
    }

    @Test
    void aScaleDownReversedAtAnyMomentEndsWithAllMembersAndReusesNoVolume() {
        Set<Boolean> stayed = new HashSet<>();
        for (int seed = 0; seed < 60; seed++) {
            var random = new Random(seed);
            World four = World.settled(sized(4, 1));
            UUID last = four.hostId(new Slot("east", 3));
            four.edit(sized(3, 1));
            Stream.generate(random::nextBoolean).limit(seed / 2).forEach(reconciles -> {
                four.tick();
                if (reconciles) {
                    four.reconcile();
                }
            });
            four.edit(sized(4, 1));

            assertThat(four.settle()).as("seed %d", seed).isEmpty();
            assertThat(four.nodes.members(State.NORMAL)).as("seed %d", seed).hasSize(5);
            assertThat(four.volumes.values()).hasSize(5).allMatch(volume -> four.nodes.serves(volume.hostId));
            stayed.add(four.nodes.ring.containsKey(last));
        }
        assertThat(stayed).containsExactlyInAnyOrder(true, false);
    }

    @Test
    void aDeleteNamesTheClaimThatWasHandedOverAndNotItsSuccessor() {
        String handedOver = world.volumes.get(LAST).claimUid;
        world.edit(sized(4, 2));
        world.runUntil(() -> !world.nodes.departed.isEmpty());
        world.deleteClaim(LAST);
        world.edit(sized(5, 2));

        assertThat(world.settle()).isEmpty();
        assertThat(world.taken(Step.Discard.class)).allMatch(step -> step.uid().equals(handedOver));
        assertThat(world.nodes.ring).hasSize(7);
    }

    @Test
    void aRefusalHoldsBackOnlyTheUnsafePartAndEndsWithItsCause() {
        world.nodes.keyspace("app", Map.of("east", 3));
        world.edit(sized(2, 3) + ", image: 'node:2', storage: {size: 20Gi}");

        assertThat(world.settle()).singleElement().satisfies(finding -> {
            assertThat(finding.reason()).isEqualTo(Reason.SHRINK_REFUSED);
            assertThat(finding.message()).contains("east", "keyspace app has 3 replicas", "Lower its replication");
        });
        assertThat(world.nodes.ring).hasSize(8);
        assertThat(world.pods.values()).allMatch(pod -> pod.image().equals("node:2"));
        assertThat(world.volumes.values())
                .allMatch(volume -> volume.capacity.toString().equals("20Gi"));

        world.nodes.keyspace("app", Map.of("east", 2));
        assertThat(world.settle()).isEmpty();
        assertThat(world.nodes.ring).hasSize(5);
    }

    @Test
    void theReplicasOfSimpleStrategyAreCountedOverTheWholeCluster() {
        world.nodes.keyspace("simple", Map.of("replication_factor", 4));

        world.edit(sized(1, 2));
        assertThat(world.reasons()).containsExactly(Reason.SHRINK_REFUSED);
        world.edit(sized(2, 2));
        assertThat(world.settle()).isEmpty();
    }

    @Test
    void aShrinkThatTheDisksCouldNotFinishIsNotBegunUntilTheyHaveGrown() {
        world.nodes.bytesOnDisk = 6L << 30;
        world.edit(sized(3, 2));

        assertThat(world.settle()).singleElement().satisfies(finding -> {
            assertThat(finding.reason()).isEqualTo(Reason.SHRINK_REFUSED);
            assertThat(finding.message()).contains("10Gi", "Raise storage.size");
        });

        world.volumesGrow = false;
        world.edit(sized(3, 2) + ", storage: {size: 20Gi}");
        assertThat(world.reasons()).containsExactly(Reason.VOLUME_GROWING);
        assertThat(world.nodes.ring).hasSize(7);

        world.volumesGrow = true;
        assertThat(world.settle()).isEmpty();
        assertThat(world.nodes.ring).hasSize(5);
    }

    @Test
    void aNodesOwnRefusalIsReportedAsARefusalOfTheEdit() {
        var step = new Step.Decommission("pod", null, null, Reason.SHRINK_REFUSED);

        assertThat(step.failure(new Refused(409, "too little disk")))
                .isEqualTo(new Finding(Reason.SHRINK_REFUSED, "Could not decommission pod pod: too little disk."));
        assertThat(step.failure(new Refused(503, "later")).reason().needsUser()).isFalse();
    }

    @Test
    void aDatacenterThatNoKeyspaceUsesIsRemovedWithoutATrace() {
        world.edit(EAST_ALONE);

        assertThat(world.settle()).isEmpty();
        world.settle();
        assertThat(world.nodes.ring).hasSize(5);
        assertThat(world.volumes).hasSize(5);
        assertThat(world.ledger.seats()).hasSize(5);
        assertThat(world.objects.keySet()).noneMatch(name -> name.contains("west"));
    }

    @Test
    void aDatacenterThatAKeyspaceUsesKeepsRunningEvenIfTheClusterIsAppliedAnew() {
        world.nodes.keyspace("app", Map.of("east", 3, "west", 1));
        world.edit(EAST_ALONE);
        assertThat(world.reasons()).containsExactly(Reason.DATACENTER_REMOVAL_REFUSED);
        assertThat(world.taken).isEmpty();

        world.deleteAndApply(EAST_ALONE);
        assertThat(world.reasons()).containsExactly(Reason.DATACENTER_REMOVAL_REFUSED);
        assertThat(world.running()).hasSize(7);
    }

    @Test
    void aDatacenterRemovedTogetherWithItsReplicasWaitsUntilTheDataHasMoved() {
        world.nodes.keyspaces.put(
                "app", new Replication("app", true, Map.of("west", 2), Map.of("east", 3), Map.of("west", 2)));
        world.edit(EAST_ALONE);
        assertThat(world.reasons()).containsExactly(Reason.PROGRESSING);

        world.nodes.keyspace("app", Map.of("east", 3));
        world.nodes.movingKeyspace = "app";
        assertThat(world.reasons()).containsExactly(Reason.NODE_LEAVING);
        assertThat(world.taken).isEmpty();

        world.nodes.movingKeyspace = null;
        assertThat(world.settle()).isEmpty();
    }

    @Test
    void theOnlyDatacenterCanBeExchangedForAnotherInOneEdit() {
        World moving = World.settled("datacenters: [{name: east, nodes: 2}]");
        moving.edit("datacenters: [{name: west, nodes: 2}]");

        assertThat(moving.settle()).isEmpty();
        assertThat(moving.nodes.ring.values()).hasSize(2).allMatch(member -> member.datacenter.equals("west"));
    }

    @Test
    void aDatacenterWithAMemberDownDoesNotKeepAnotherFromShrinking() {
        world.hung.add(new Slot("east", 3));
        world.edit(sized(4, 1));
        world.settle();

        assertThat(world.taken(Step.Decommission.class))
                .extracting(Step.Decommission::pod)
                .containsExactly(NAMES.pod(new Slot("west", 1)));
    }

    @Test
    void theStatusTellsWhoIsLeavingAndHowFarItHasCome() {
        world.edit(sized(4, 2));
        world.runUntil(() -> "50%".equals(world.status().progress()));

        DatacenterStatus east = world.status().datacenters().getFirst();
        assertThat(east.state()).isEqualTo("Shrinking");
        assertThat(east.members().getLast())
                .isEqualTo(new MemberStatus(
                        NAMES.pod(LAST), world.hostId(LAST).toString(), "zone-1", "Leaving", "50%", "10Gi"));
        assertThat(world.status().datacenters().getLast().state()).isEqualTo("Ready");
    }
}
