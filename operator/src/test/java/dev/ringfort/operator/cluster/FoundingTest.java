package dev.ringfort.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.admin.Enrollment;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.Storage;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class FoundingTest {
    private static final String TWO = "datacenters: [{name: east, nodes: 3}, {name: west, nodes: 3}]";
    private static final Slot FIRST = new Slot("east", 0);

    private final World world = new World(TWO);

    @Test
    void oneNodeFoundsAndTheOthersJoinInTheRackOfTheirZone() {
        assertThat(world.settle()).isEmpty();

        assertThat(world.taken(Step.Enroll.class)).hasSize(6);
        assertThat(foundings()).hasSize(1);
        assertThat(world.nodes.ring.values().stream().map(member -> member.datacenter + "/" + member.rack))
                .containsExactlyInAnyOrder(
                        "east/zone-0", "east/zone-1", "east/zone-2", "west/zone-0", "west/zone-1", "west/zone-2");
    }

    @Test
    void theIntentToFoundNamesAClaimBeforeAnyNodeIsTold() {
        untilTheIntentIsRecorded();

        assertThat(world.ledger.founderClaim()).isEqualTo(world.volumes.get(FIRST).claimUid);
        assertThat(world.taken(Step.Enroll.class)).isEmpty();
    }

    @Test
    void nobodyIsEnrolledWhileTheSecretCannotBeWritten() {
        world.rejected = Step.Remember.class::isInstance;
        world.settle();

        assertThat(world.taken(Step.Enroll.class)).isEmpty();
    }

    @Test
    void aSilentFounderKeepsTheIntent() {
        untilTheIntentIsRecorded();
        Ledger recorded = world.ledger;
        world.hung.add(FIRST);

        assertThat(world.settle()).isNotEmpty();
        assertThat(world.ledger).isEqualTo(recorded);
        assertThat(foundings()).isEmpty();
    }

    @Test
    void theIntentMovesOnlyOnceEveryOtherVolumeIsConfirmedEmpty() {
        world.rejected = Step.Enroll.class::isInstance;
        world.settle();
        Ledger recorded = world.ledger;
        world.rejected = action -> false;
        world.deleteClaim(FIRST);
        world.hung.add(new Slot("west", 2));

        world.settle();
        assertThat(world.ledger).isEqualTo(recorded);

        world.hung.clear();
        assertThat(world.settle()).isEmpty();
        assertThat(world.ledger.clusterId()).isEqualTo(recorded.clusterId());
    }

    @Test
    void theFirstPodEvictedOrWipedAtAnyMomentLeavesOneClusterId() {
        for (int moment = 0; moment < 40; moment++) {
            var struck = new World(TWO);
            struck.runUntil(() -> struck.volumes.containsKey(FIRST));
            for (int round = 0; round < moment / 2; round++) {
                struck.reconcile();
                struck.tick();
            }
            if (moment % 2 == 0) {
                struck.pods.remove(FIRST);
            } else {
                struck.wipe(FIRST);
            }

            assertThat(struck.reasons()).as("moment %d", moment).isSubsetOf(Reason.DATA_LOST);
            assertThat(struck.taken(Step.Enroll.class))
                    .allMatch(step -> step.enrollment().clusterId().equals(struck.ledger.clusterId()));
        }
    }

    @Test
    void aDatacenterThatCannotBeScheduledDoesNotHoldBackTheOther() {
        world.unschedulable = slot -> slot.datacenter().equals("east");

        assertThat(world.reasons()).containsExactly(Reason.POD_PENDING);
        assertThat(world.nodes.ring.values())
                .extracting(member -> member.datacenter)
                .containsExactly("west", "west", "west");
    }

    @Test
    void aStatefulSetThatTheApiServerRejectsDoesNotHoldBackTheOther() {
        world.rejected = action -> action.describe().startsWith("apply StatefulSet shop-east");
        world.settle();

        assertThat(world.nodes.ring).hasSize(3);
    }

    @Test
    void aClusterThatIsDeletedAndAppliedAgainComesBackAsItWas() {
        world.settle();
        Ledger before = world.ledger;
        world.taken.clear();

        world.deleteAndApply(TWO);

        assertThat(world.settle()).isEmpty();
        assertThat(world.ledger).isEqualTo(before);
        assertThat(world.taken).allMatch(Step.Apply.class::isInstance);
    }

    @Test
    void whenEveryVolumeIsEmptyTheLossIsReportedAndNothingIsFounded() {
        world.settle();
        List.copyOf(world.pods.keySet()).forEach(world::deleteClaim);

        assertThat(world.reasons()).containsExactly(Reason.DATA_LOST);
        assertThat(foundings()).hasSize(1);
    }

    @Test
    void deletingTheSecretOfALostClusterBeginsAnotherOne() {
        world.settle();
        UUID lost = world.ledger.clusterId();
        List.copyOf(world.pods.keySet()).forEach(world::wipe);
        world.ledger = null;

        assertThat(world.settle()).isEmpty();
        assertThat(world.ledger.clusterId()).isNotEqualTo(lost);
    }

    @Test
    void aLostSecretIsRebuiltFromTheVolumes() {
        world.settle();
        Ledger before = world.ledger;
        world.ledger = null;
        world.deleteAndApply(TWO);

        assertThat(world.settle()).isEmpty();
        assertThat(world.ledger).isEqualTo(new Ledger(before.clusterId(), null, before.seats()));
    }

    @Test
    void withoutTheSecretAnEmptyPodDoesNotFoundBesideSilentVolumes() {
        world.settle();
        world.ledger = null;
        world.hung.addAll(world.pods.keySet());
        world.hung.remove(FIRST);
        world.wipe(FIRST);

        assertThat(world.settle()).isNotEmpty();
        assertThat(world.ledger).isNull();
    }

    @Test
    void aVolumeOfAnotherClusterIsReportedAndNothingIsFoundedBesideIt() {
        world.runUntil(() -> world.ledger != null);
        world.provision(FIRST, new Storage(null, null)).enrollment =
                new Enrollment(world.hostId(FIRST), new UUID(7, 7), "rack", Enrollment.Mode.JOIN, null);

        assertThat(world.reasons()).contains(Reason.FOREIGN_VOLUME);
        assertThat(foundings()).isEmpty();
    }

    private void untilTheIntentIsRecorded() {
        world.runUntil(() -> world.ledger != null && world.ledger.founderClaim() != null);
    }

    private List<Step.Enroll> foundings() {
        return world.taken(Step.Enroll.class).stream()
                .filter(step -> step.enrollment().mode() == Enrollment.Mode.FOUND)
                .toList();
    }
}
