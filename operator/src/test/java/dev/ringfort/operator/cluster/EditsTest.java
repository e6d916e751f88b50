package dev.ringfort.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.report.Reason;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What becomes of a settled cluster of three nodes in east and two in west. */
class EditsTest {
    private static final Slot MEMBER = new Slot("east", 1);

    private final World world = new World(sized(3, 2));

    @BeforeEach
    void settle() {
        assertThat(world.settle()).isEmpty();
        world.taken.clear();
    }

    @Test
    void aSettledClusterCausesNoWritesEvenUnderANewerOperator() {
        world.defaultImage = "node:2";

        assertThat(world.reconcile()).isEqualTo(new Step.Settled());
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
    void shrinkingIsRefusedWhileTheRestOfTheEditIsApplied() {
        world.edit(sized(2, 3));

        assertThat(world.settle()).singleElement().satisfies(finding -> {
            assertThat(finding.reason()).isEqualTo(Reason.SHRINK_REFUSED);
            assertThat(finding.message()).contains("east", "back to 3");
        });
        assertThat(world.running()).hasSize(6);

        world.edit(sized(3, 3));
        assertThat(world.settle()).isEmpty();
    }

    @Test
    void aDatacenterWithMembersKeepsRunningWhenItLeavesTheSpec() {
        world.edit("datacenters: [{name: east, nodes: 3}]");

        assertThat(world.reasons()).containsExactly(Reason.DATACENTER_REMOVAL_REFUSED);
        assertThat(world.taken).isEmpty();
    }

    @Test
    void deletingTheClusterIsNoWayAroundARefusal() {
        world.deleteAndApply("datacenters: [{name: east, nodes: 1}], storage: {size: 20Gi}");

        assertThat(world.reasons())
                .containsExactlyInAnyOrder(
                        Reason.SHRINK_REFUSED, Reason.DATACENTER_REMOVAL_REFUSED, Reason.STORAGE_CHANGE_REFUSED);
        assertThat(world.running()).hasSize(5);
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
    void aChangeOfStorageIsRefusedAndReachesNoNewNode() {
        world.edit(sized(4, 2) + ", storage: {size: 20Gi}");

        assertThat(world.reasons()).containsExactly(Reason.STORAGE_CHANGE_REFUSED);
        assertThat(world.nodes.volumes.values())
                .hasSize(6)
                .allMatch(volume -> volume.storage.size().equals("10Gi"));
    }

    @Test
    void theSameSizeInAnotherUnitIsNoChange() {
        world.edit(sized(3, 2) + ", storage: {size: 10240Mi}");

        assertThat(world.reconcile()).isEqualTo(new Step.Settled());
    }

    @Test
    void anEmptyPodInAMembersPlaceStaysOutWhileOthersJoin() {
        world.deleteClaim(MEMBER);
        world.edit(sized(4, 2));

        assertThat(world.reasons()).containsExactly(Reason.MEMBER_LOST);
        assertThat(world.taken(Step.Enroll.class))
                .extracting(Step.Enroll::pod)
                .containsExactly(new Names("shop").pod(new Slot("east", 3)));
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

    static String sized(int east, int west) {
        return "datacenters: [{name: east, nodes: %d}, {name: west, nodes: %d}]".formatted(east, west);
    }

    private List<String> images() {
        return world.pods.values().stream().map(World.Running::image).toList();
    }
}
