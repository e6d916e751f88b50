package dev.ringfort.operator.cluster;

import static dev.ringfort.operator.cluster.World.sized;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.report.Reason;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What becomes of a settled cluster of three nodes in east and two in west. */
class EditsTest {
    private static final Slot MEMBER = new Slot("east", 1);

    private final World world = World.settled(sized(3, 2));

    @Test
    void aSettledClusterCausesNoWritesEvenUnderANewerOperator() {
        var status = world.status();
        world.defaultImage = "node:2";
        world.nodes.bytesOnDisk++;

        assertThat(world.reconcile()).isEqualTo(new Step.Settled());
        assertThat(world.status()).isEqualTo(status);
    }

    @Test
    void settingsWithWhichANodeAnswersButHangsOrIsCutOffCanBeCorrected() {
        var first = new Slot("east", 0);
        for (boolean hangs : List.of(true, false)) {
            World struck = World.settled(sized(3, 2));
            struck.edit(sized(3, 2) + ", podLabels: {bad: a}");
            struck.runUntil(() -> !struck.taken(Step.Restart.class).isEmpty());
            if (hangs) {
                struck.nodes.stuck.add(first);
            } else {
                UUID alone = struck.hostId(first);
                struck.nodes.deaf = (listener, speaker) -> listener.equals(alone) != speaker.equals(alone);
            }
            struck.settle();
            struck.edit(sized(3, 2));
            struck.settle();

            assertThat(struck.taken(Step.Restart.class))
                    .extracting(Step.Restart::pod)
                    .containsExactly(World.NAMES.pod(first), World.NAMES.pod(first));
        }
    }

    @Test
    void ofTwoNodesThatDoNotSeeEachOtherTheSecondIsNotRestarted() {
        World pair = World.settled(sized(1, 1));
        pair.edit(sized(1, 1) + ", image: 'node:2'");
        pair.runUntil(() -> !pair.taken(Step.Restart.class).isEmpty());
        pair.nodes.deaf = (listener, speaker) -> !listener.equals(speaker);
        pair.settle();

        assertThat(pair.taken(Step.Restart.class)).hasSize(1);
    }

    @Test
    void aBadImageIsCorrectedThoughAMemberElsewhereIsDown() {
        world.edit(sized(3, 2) + ", image: " + World.BAD_IMAGE);
        world.settle();
        world.hung.add(new Slot("west", 1));
        world.edit(sized(3, 2) + ", image: 'node:1'");
        world.settle();

        assertThat(images()).containsOnly("node:1");
    }

    @Test
    void aNewThroughputReachesTheNodesDuringAMoveWithoutARestart() {
        world.nodes.movingKeyspace = "app";
        world.edit(sized(3, 2) + ", config: {streamThroughput: 1Mi}");
        world.settle();

        assertThat(world.nodes.limits.values()).hasSize(5).allMatch(limit -> limit.bytesPerSecond() == 1 << 20);
        assertThat(world.taken(Step.Restart.class)).isEmpty();
    }

    @Test
    void growingRestartsNothingAndAddsAPodOnlyWhenTheLastIsScheduled() {
        world.unschedulable = slot -> slot.ordinal() == 4;
        world.edit(sized(7, 2));

        assertThat(world.reasons()).containsExactly(Reason.POD_PENDING);
        assertThat(world.replicas("east")).isEqualTo(5);

        world.unschedulable = slot -> false;
        assertThat(world.settle()).isEmpty();
        assertThat(world.taken(Step.Scale.class))
                .extracting(Step.Scale::replicas)
                .containsExactly(4, 5, 6, 7);
        assertThat(world.taken).noneMatch(action -> action instanceof Step.Apply || action instanceof Step.Restart);
    }

    @Test
    void aNewDatacenterJoinsWithTheImageThatTheClusterRuns() {
        world.defaultImage = "node:2";
        world.edit("datacenters: [{name: east, nodes: 3}, {name: west, nodes: 2}, {name: north, nodes: 2}]");

        assertThat(world.settle()).isEmpty();
        assertThat(world.nodes.ring).hasSize(7);
        assertThat(images()).containsOnly("node:1");
    }

    @Test
    void growthThatNeverJoinedCanBeTakenBack() {
        Set<String> before = Set.copyOf(world.objects.keySet());
        world.unschedulable = slot -> slot.ordinal() > 2 || slot.datacenter().equals("typo");
        world.edit("datacenters: [{name: east, nodes: 30}, {name: west, nodes: 2}, {name: typo, nodes: 3}]");
        world.settle();

        world.edit(sized(3, 2));

        assertThat(world.settle()).isEmpty();
        assertThat(world.pods).hasSize(5);
        assertThat(world.volumes).hasSize(5);
        assertThat(world.objects.keySet()).isEqualTo(before);
    }

    @Test
    void aDatacenterWhoseStatefulSetWasRejectedLeavesNothingBehind() {
        Set<String> before = Set.copyOf(world.objects.keySet());
        world.rejected = action -> action.describe().startsWith("apply StatefulSet");
        world.edit("datacenters: [{name: east, nodes: 3}, {name: west, nodes: 2}, {name: invalid, nodes: 1}]");
        world.settle();

        world.edit(sized(3, 2));

        assertThat(world.settle()).isEmpty();
        assertThat(world.objects.keySet()).isEqualTo(before);
    }

    @Test
    void aRestartThatSeemedToFailIsNotFollowedByAnotherMembers() {
        String first = new Names("shop").pod(new Slot("east", 0));
        world.rejected = action ->
                action instanceof Step.Restart restart && restart.pod().equals(first);
        world.edit(sized(3, 2) + ", image: 'node:2'");
        world.settle();

        assertThat(world.taken(Step.Restart.class)).isEmpty();
    }

    @Test
    void anEmptyPodInAMembersPlaceStaysOutEvenWithoutTheSecret() {
        world.wipe(MEMBER);
        world.ledger = null;

        assertThat(world.reasons()).contains(Reason.UNKNOWN_MEMBER);
        assertThat(world.nodes.ring).hasSize(5);
    }

    @Test
    void aNodeThatIsWipedBeforeItReachesTheRingIsEnrolledAgain() {
        world.edit(sized(4, 2));
        world.runUntil(() -> !world.taken(Step.Enroll.class).isEmpty());
        world.wipe(new Slot("east", 3));

        assertThat(world.settle()).isEmpty();
        assertThat(world.nodes.ring).hasSize(6);
    }

    @Test
    void whatIsDeletedOrScaledByHandIsPutBack() {
        Set<String> before = Set.copyOf(world.objects.keySet());
        world.objects.values().removeIf(object -> !(object instanceof StatefulSet));
        world.workload("east").orElseThrow().object().getSpec().setReplicas(1);
        world.workload("west").orElseThrow().object().getSpec().setReplicas(5);

        assertThat(world.settle()).isEmpty();
        assertThat(world.objects.keySet()).isEqualTo(before);
        assertThat(world.running()).hasSize(5);
        assertThat(world.nodes.ring).hasSize(5);
    }

    @Test
    void newSettingsReachThePodsOneAtATime() {
        world.edit(sized(3, 2) + ", image: 'node:2'");
        world.runUntil(() -> !world.taken(Step.Restart.class).isEmpty());

        assertThat(world.reconcile()).isInstanceOf(Step.Wait.class);
        assertThat(world.settle()).isEmpty();
        assertThat(world.taken(Step.Restart.class)).hasSize(5);
        assertThat(images()).containsOnly("node:2");
    }

    @Test
    void aChangeOfConfigurationRestartsEveryPod() {
        world.edit(sized(3, 2) + ", config: {streamThroughput: 100Mi}");

        assertThat(world.settle()).isEmpty();
        assertThat(world.taken(Step.Restart.class)).hasSize(5);
    }

    @Test
    void theNextPodStopsOnlyWhenEveryPeerSeesTheLastOneUp() {
        UUID first = world.hostId(new Slot("east", 0));
        UUID distant = world.hostId(new Slot("west", 1));
        world.edit(sized(3, 2) + ", image: 'node:2'");
        world.runUntil(() -> !world.taken(Step.Restart.class).isEmpty());
        world.nodes.deaf = (listener, speaker) -> listener.equals(distant) && speaker.equals(first);

        assertThat(world.reasons()).contains(Reason.MEMBER_UNREACHABLE);
        assertThat(world.taken(Step.Restart.class)).hasSize(1);

        world.nodes.deaf = (listener, speaker) -> false;
        assertThat(world.settle()).isEmpty();
    }

    @Test
    void noServingPodIsRestartedWhileDataMoves() {
        world.nodes.movingKeyspace = "app";
        world.edit(sized(3, 2) + ", image: 'node:2'");

        assertThat(world.reasons()).containsExactly(Reason.RESTARTING);
        assertThat(world.taken(Step.Restart.class)).isEmpty();
    }

    @Test
    void anImpossibleRequestTakesDownOnePodAndAnEditBringsItBack() {
        world.edit(sized(3, 2) + ", resources: {requests: {memory: 9Ti}}");
        world.runUntil(() -> !world.taken(Step.Restart.class).isEmpty());
        world.hung.add(new Slot("east", 0));
        world.settle();
        assertThat(world.running()).hasSize(4);

        world.edit(sized(3, 2));
        world.runUntil(() -> world.taken(Step.Restart.class).size() == 2);
        world.hung.clear();
        assertThat(world.settle()).isEmpty();
        assertThat(world.taken(Step.Restart.class)).hasSize(2);
    }

    @Test
    void noServingPodIsRestartedWhileAMemberIsDown() {
        world.hung.add(MEMBER);
        world.edit(sized(3, 2) + ", resources: {limits: {memory: 2Gi}}");

        assertThat(world.reasons()).contains(Reason.RESTARTING);
        assertThat(world.taken(Step.Restart.class))
                .extracting(Step.Restart::pod)
                .containsExactly(new Names("shop").pod(MEMBER));
    }

    @Test
    void aBadImageTakesDownOnePodAndAnEditBringsItBack() {
        world.edit(sized(3, 2) + ", image: " + World.BAD_IMAGE);
        assertThat(world.reasons()).contains(Reason.POD_FAILING);
        world.hung.add(MEMBER);
        world.settle();
        world.hung.clear();
        assertThat(world.running()).hasSize(4);

        world.edit(sized(3, 2) + ", image: 'node:1'");
        assertThat(world.settle()).isEmpty();
    }

    @Test
    void aBadImageWithWhichNoPodEverStartedCanBeCorrected() {
        var fresh = new World(sized(3, 2) + ", image: " + World.BAD_IMAGE);
        assertThat(fresh.reasons()).containsExactly(Reason.POD_FAILING);
        fresh.edit(sized(3, 2) + ", image: 'node:1'");
        assertThat(fresh.settle()).isEmpty();
    }

    @Test
    void aBadImageCanBeCorrectedOverVolumesWhoseSecretIsLost() {
        world.ledger = null;
        world.deleteAndApply(sized(3, 2) + ", image: " + World.BAD_IMAGE);
        assertThat(world.reasons()).containsExactly(Reason.POD_FAILING);

        world.edit(sized(3, 2) + ", image: 'node:1'");
        assertThat(world.settle()).isEmpty();
    }

    private List<String> images() {
        return world.pods.values().stream().map(World.Running::image).toList();
    }
}
