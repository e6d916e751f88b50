package dev.ringfort.operator.cluster;

import static dev.ringfort.operator.cluster.World.sized;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.ClusterStatus.DatacenterStatus;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The volumes of a settled cluster of three nodes in east and two in west, and what keeps or deletes them. */
class VolumesTest {
    private static final String DESTROYED = sized(3, 2) + ", deletionPolicy: Delete";

    private final World world = World.settled(sized(3, 2));

    @Test
    void disksGrowOnlineAndNewNodesGetTheNewSize() {
        var before = Map.copyOf(world.pods);
        world.defaultImage = "node:2";
        world.volumesGrow = false;
        world.edit(sized(3, 2) + ", storage: {size: 20Gi}");
        assertThat(world.reasons()).containsExactly(Reason.VOLUME_GROWING);
        assertThat(world.status().datacenters())
                .extracting(DatacenterStatus::state)
                .containsOnly("GrowingVolumes");

        world.volumesGrow = true;
        assertThat(world.settle()).isEmpty();
        assertThat(world.pods).isEqualTo(before);

        world.taken.clear();
        world.edit(sized(4, 2) + ", storage: {size: 20Gi}");
        assertThat(world.settle()).isEmpty();
        assertThat(world.taken(Step.Resize.class)).isEmpty();
        assertThat(capacities()).hasSize(6).containsOnly("20Gi");
    }

    @Test
    void aStatefulSetIsKeptWhileItsNewSettingsAreRejected() {
        world.rejected = Step.Apply.class::isInstance;
        world.edit(sized(3, 2) + ", storage: {size: 20Gi}, podLabels: {a: 'not valid'}");
        world.settle();

        assertThat(world.taken).isNotEmpty().allMatch(Step.Resize.class::isInstance);
    }

    @Test
    void aPauseAlsoStopsPodsWhoseStatefulSetIsBeingReplaced() {
        world.edit(sized(3, 2) + ", storage: {size: 20Gi}");
        world.runUntil(() -> !world.taken(Step.Recreate.class).isEmpty());
        world.edit(sized(3, 2) + ", storage: {size: 20Gi}, paused: true");

        assertThat(world.reasons()).containsExactly(Reason.PAUSED);
    }

    @Test
    void aClassThatCannotGrowIsRefusedAndTheSizeCanBeSetBack() {
        world.rejected = Step.Resize.class::isInstance;
        world.edit(sized(4, 2) + ", storage: {size: 20Gi}");

        assertThat(world.reasons()).contains(Reason.STORAGE_CHANGE_REFUSED);
        assertThat(capacities()).hasSize(6).containsOnly("10Gi");

        world.edit(sized(4, 2));
        assertThat(world.settle()).isEmpty();
    }

    @Test
    void aSizeThatIsNeverGrantedCanBeLowered() {
        world.volumesGrow = false;
        world.edit(sized(3, 2) + ", storage: {size: 999Ti}");
        world.settle();
        world.edit(sized(3, 2) + ", storage: {size: 20Gi}");
        world.settle();
        world.volumesGrow = true;

        assertThat(world.settle()).isEmpty();
        assertThat(capacities()).containsOnly("20Gi");
    }

    @Test
    void aSmallerSizeOrAnotherClassIsRefusedAndReachesNoNewNode() {
        for (String storage : List.of("{size: 5Gi}", "{storageClassName: other}")) {
            world.deleteAndApply(sized(4, 2) + ", storage: " + storage);

            assertThat(world.reasons()).containsExactly(Reason.STORAGE_CHANGE_REFUSED);
            assertThat(capacities()).hasSize(6).containsOnly("10Gi");
            assertThat(world.volumes.values()).allMatch(volume -> volume.storage.storageClassName() == null);
        }
    }

    @Test
    void theSameSizeInAnotherUnitIsNoChange() {
        world.edit(sized(3, 2) + ", storage: {size: 10240Mi}");

        assertThat(world.reconcile()).isEqualTo(new Step.Settled());
    }

    @Test
    void aClassThatGaveNoVolumeCanBeCorrected() {
        var fresh = new World(sized(3, 2) + ", storage: {storageClassName: " + World.BAD_CLASS + "}");
        assertThat(fresh.reasons()).containsExactly(Reason.POD_PENDING);

        fresh.edit(sized(3, 2));
        assertThat(fresh.settle()).isEmpty();
    }

    @Test
    void aPauseStopsEveryPodAndTheSameRingResumes() {
        Set<UUID> members = Set.copyOf(world.nodes.ring.keySet());
        world.edit(sized(3, 2) + ", paused: true");
        assertThat(world.reasons()).containsExactly(Reason.PAUSED);
        assertThat(world.pods).isEmpty();

        world.edit(sized(3, 2));
        assertThat(world.settle()).isEmpty();
        assertThat(world.nodes.ring.keySet()).isEqualTo(members);
        assertThat(world.taken).allMatch(Step.Scale.class::isInstance);
    }

    @Test
    void deletingAClusterWhosePolicyIsDeleteDestroysItsVolumesAndItsIdentity() {
        world.edit(DESTROYED);
        world.settle();
        world.delete();

        assertThat(world.volumes).isEmpty();
        assertThat(world.ledger).isNull();
    }

    @Test
    void thePolicyThatCountsIsTheOneAtTheDeletion() {
        world.edit(DESTROYED);
        world.settle();
        world.edit(sized(3, 2));
        world.delete();

        assertThat(world.volumes).hasSize(5);
        assertThat(world.ledger).isNotNull();
    }

    private List<String> capacities() {
        return world.volumes.values().stream()
                .map(volume -> volume.capacity.toString())
                .toList();
    }
}
