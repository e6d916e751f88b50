package dev.ringfort.operator.cluster;

import static dev.ringfort.operator.cluster.World.sized;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.admin.Ring;
import dev.ringfort.admin.Ring.Member.State;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.ClusterStatus.DatacenterStatus;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Losing volumes, and a whole datacenter, of a settled cluster with three replicas in each of two datacenters. */
class LossesTest {
    private static final Slot MEMBER = new Slot("east", 1);
    private static final List<Slot> EAST = List.of(new Slot("east", 0), MEMBER, new Slot("east", 2));
    private static final String EAST_LOST = "datacenters: [{name: east, nodes: 3, lost: true}, {name: west, nodes: 3}]";

    private final World world = World.settled(sized(3, 3));

    @BeforeEach
    void replicate() {
        world.nodes.keyspace("app", Map.of("east", 3, "west", 3));
    }

    @Test
    void anEmptyMemberIsReplacedByHostIdAndIsNotReadyUntilItIsFull() {
        UUID old = world.hostId(MEMBER);
        world.deleteClaim(MEMBER);
        world.runUntil(() -> world.nodes.members(State.JOINING).count() == 1);

        assertThat(world.taken(Step.Enroll.class))
                .singleElement()
                .extracting(step -> step.enrollment().replaces())
                .isEqualTo(old);
        DatacenterStatus east = world.status().datacenters().getFirst();
        assertThat(east.state()).isEqualTo("Replacing");
        assertThat(east.readyNodes()).isEqualTo(2);
        assertThat(world.settle()).isEmpty();
        assertThat(world.nodes.ring).hasSize(6).doesNotContainKey(old);
    }

    @Test
    void replicasThatAreStillBeingFilledAreNoOtherCopy() {
        Map<String, Integer> target = Map.of("west", 3);
        world.nodes.keyspaces.put("single", new Replication("single", true, target, target, Map.of("east", 1)));
        world.wipe(MEMBER);

        assertThat(world.reasons()).containsExactly(Reason.MEMBER_LOST);
        assertThat(world.taken).isEmpty();
    }

    @Test
    void theReplicasThatHaveTheDataAreReadFromTheMembersShares() {
        assertThat(Replication.readFrom(shares(0.4, 0.6, 0))).isEqualTo(Map.of("east", 1));
        assertThat(Replication.readFrom(shares(0.7, 0.6, 0.7))).isEqualTo(Map.of("replication_factor", 2));
    }

    private static Ring shares(double... shares) {
        List<Ring.Member> members = IntStream.range(0, shares.length)
                .mapToObj(i -> new Ring.Member(
                        new UUID(0, i),
                        null,
                        i < 2 ? "east" : "west",
                        "a",
                        State.NORMAL,
                        true,
                        true,
                        16,
                        shares[i],
                        0,
                        0))
                .toList();
        return new Ring(new UUID(1, 1), "shop", new Ring.Epoch(1, 1), members, List.of(), null);
    }

    @Test
    void twoPodsThatAreDownOnDeletedClaimsAreNotEachOthersCopy() {
        world.nodes.keyspace("pair", Map.of("east", 2));
        for (Slot slot : EAST.subList(1, 3)) {
            world.hung.add(slot);
            world.volumes.get(slot).deleting = true;
        }

        assertThat(world.reasons()).contains(Reason.MEMBER_LOST);
        assertThat(world.taken).isEmpty();
    }

    @Test
    void anHeirThatIsWipedAgainAtAnyMomentIsReplacedInTurn() {
        for (int seed = 0; seed < 40; seed++) {
            var random = new Random(seed);
            World three = World.settled(sized(3, 1));
            three.nodes.keyspace("app", Map.of("east", 3));
            for (int wipes = 0; wipes < 3; wipes++) {
                three.wipe(MEMBER);
                for (int round = random.nextInt(16); round > 0; round--) {
                    if (random.nextBoolean()) {
                        three.tick();
                    } else {
                        three.reconcile();
                    }
                }
            }

            assertThat(three.settle()).as("seed %d", seed).isEmpty();
            assertThat(three.nodes.ring.keySet()).as("seed %d", seed).hasSize(4).allMatch(three.nodes::serves);
        }
    }

    @Test
    void aSilentMemberIsNeverGivenUp() {
        world.hung.addAll(EAST);

        assertThat(world.settle()).isNotEmpty();
        assertThat(world.taken).isEmpty();
    }

    @Test
    void aVolumeThatIsGivenBackBeforeItsHeirIsEnrolledCounts() {
        Volume old = world.volumes.get(MEMBER);
        world.deleteClaim(MEMBER);
        world.runUntil(() -> world.ledger.seat(MEMBER).orElseThrow().replaces() != null);
        world.volumes.put(MEMBER, old);

        assertThat(world.settle()).isEmpty();
        assertThat(world.nodes.departed).isEmpty();
    }

    @Test
    void aWipedMajorityOfVotersIsRecoveredFromAndReplaced() {
        EAST.forEach(world::wipe);

        assertThat(world.settle()).isEmpty();
        assertThat(world.nodes.recoveries).isEqualTo(1);
        assertThat(world.nodes.departed).hasSize(3);
    }

    @Test
    void aVoterThatIsWipedBeforeAnotherOnesHeirIsInTheRingIsRecoveredFrom() {
        World three = World.settled("datacenters: [{name: east, nodes: 3}]");
        three.wipe(MEMBER);
        three.runUntil(() -> !three.taken(Step.Enroll.class).isEmpty());
        three.wipe(EAST.getFirst());

        assertThat(three.settle()).isEmpty();
        assertThat(three.nodes.recoveries).isEqualTo(1);
    }

    @Test
    void aMemberThatMayHaveHadTheLastCopyIsNotGivenUpUnasked() throws Exception {
        world.nodes.keyspace("single", Map.of("east", 1));
        UUID old = world.hostId(MEMBER);
        world.wipe(MEMBER);

        assertThat(world.settle()).singleElement().satisfies(finding -> {
            assertThat(finding.reason()).isEqualTo(Reason.MEMBER_LOST);
            assertThat(finding.message()).contains("keyspace single", "removenode --force " + old);
        });

        world.nodes.remove(List.of(old));
        assertThat(world.settle()).isEmpty();
        assertThat(world.nodes.ring).hasSize(6);
    }

    @Test
    void claimsDeletedUnderRunningPodsAreLetGoOneAtATime() {
        world.volumes.values().forEach(volume -> volume.deleting = true);
        world.runUntil(() -> {
            assertThat(world.running().values().stream().filter(volume -> world.nodes.serves(volume.hostId)))
                    .hasSizeGreaterThanOrEqualTo(5);
            return world.nodes.departed.size() == 6;
        });

        assertThat(world.settle()).isEmpty();
    }

    @Test
    void aPodOnADeletedClaimKeepsRunningIfItHasTheLastCopy() {
        world.nodes.keyspace("single", Map.of("east", 1));
        world.volumes.get(MEMBER).deleting = true;

        assertThat(world.reasons()).contains(Reason.MEMBER_LOST);
        assertThat(world.taken).isEmpty();
    }

    @Test
    void aWipedMemberThatIsNoLongerWantedIsRemovedEvenIfItsPodHasNowhereToRun() {
        world.nodes.keyspace("app", Map.of("east", 2, "west", 3));
        world.unschedulable = EAST.getLast()::equals;
        world.deleteClaim(EAST.getLast());
        world.edit(sized(2, 3));

        assertThat(world.settle()).isEmpty();
        assertThat(world.taken(Step.Enroll.class)).isEmpty();
        assertThat(world.taken(Step.ShutOut.class)).hasSize(1).noneMatch(Step.ShutOut::lastCopiesToo);
        assertThat(world.nodes.ring).hasSize(5);
        assertThat(world.volumes).hasSize(5);
    }

    @Test
    void aWipedMemberIsReplacedIfTheShrinkThatWouldRemoveItIsRefused() {
        world.wipe(EAST.getLast());
        world.edit(sized(2, 3));

        assertThat(world.reasons()).containsExactly(Reason.SHRINK_REFUSED);
        assertThat(world.nodes.members(State.NORMAL)).hasSize(6);
    }

    @Test
    void aLostDatacenterWithMostVotersIsRecoveredFromAndKeepsItsVolumes() {
        assertThat(world.nodes.votes("east")).isEqualTo(2);
        world.hung.addAll(EAST);
        world.edit(EAST_LOST);

        assertThat(world.settle()).isEmpty();
        assertThat(world.nodes.recoveries).isEqualTo(1);
        assertThat(world.nodes.ring).hasSize(3);
        assertThat(world.pods).hasSize(3);
        assertThat(world.volumes).containsKeys(EAST.toArray(Slot[]::new));
        assertThat(world.status().datacenters().getFirst().state()).isEqualTo("Lost");
    }

    @Test
    void aLostDatacenterWithFewVotersNeedsNoRecovery() {
        world.pods.keySet().stream().filter(slot -> !EAST.contains(slot)).forEach(world.hung::add);
        world.edit("datacenters: [{name: east, nodes: 3}, {name: west, nodes: 3, lost: true}]");

        assertThat(world.settle()).isEmpty();
        assertThat(world.nodes.recoveries).isZero();
        assertThat(world.nodes.ring).hasSize(3);
    }

    @Test
    void aRecoveryWaitsForEverySurvivor() {
        world.hung.addAll(EAST);
        world.hung.add(new Slot("west", 2));
        world.edit(EAST_LOST);

        assertThat(world.reasons()).contains(Reason.MEMBER_UNREACHABLE);
        assertThat(world.taken).isEmpty();
    }

    @Test
    void aDatacenterIsNotLostWhileAMemberIsUpEvenIfItIsCutOff() {
        world.hung.addAll(EAST.subList(1, 3));
        UUID survivor = world.hostId(EAST.getFirst());
        world.nodes.deaf = (listener, speaker) -> listener.equals(survivor) != speaker.equals(survivor);
        world.edit(EAST_LOST);

        assertThat(world.reasons()).contains(Reason.DATACENTER_NOT_LOST);
        assertThat(world.taken).isEmpty();
    }

    @Test
    void theVolumesOfALostDatacenterAreNeitherStartedNorDeletedWhenItIsWantedAgain() {
        world.hung.addAll(EAST);
        world.edit(EAST_LOST);
        world.settle();
        world.hung.clear();

        world.deleteAndApply(sized(3, 3));
        assertThat(world.reasons()).containsExactly(Reason.RETIRED_VOLUME);
        assertThat(world.pods).hasSize(3);

        EAST.forEach(world::deleteClaim);
        assertThat(world.settle()).isEmpty();
        assertThat(world.nodes.ring).hasSize(6);
    }
}
