package dev.ringfort.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.report.Reason;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Seeded runs in which faults and edits strike between any two steps. The model itself fails a second founding. */
class FaultsTest {
    private static final int SEEDS = 100;

    @Test
    void evictionsEditsAndDeletionsAtAnyMomentEndInOneWholeRing() {
        for (int seed = 0; seed < SEEDS; seed++) {
            World world = tormented(seed, false);

            assertThat(world.settle()).as("seed %d", seed).isEmpty();
            assertThat(world.nodes.ring).as("seed %d", seed).hasSize(7);
        }
    }

    @Test
    void volumesLostAtAnyMomentNeverMakeASecondClusterOrAnExtraMember() {
        for (int seed = 0; seed < SEEDS; seed++) {
            World world = tormented(seed, true);

            List<Reason> reasons = world.reasons();

            assertThat(world.nodes.ring).as("seed %d", seed).hasSizeLessThanOrEqualTo(7);
            assertThat(world.taken(Step.Enroll.class))
                    .as("seed %d", seed)
                    .allMatch(step -> step.enrollment().clusterId().equals(world.ledger.clusterId()));
            if (world.pods.keySet().stream().allMatch(world.nodes::isMember)) {
                assertThat(reasons).as("seed %d", seed).isEmpty();
            } else {
                assertThat(reasons).as("seed %d", seed).containsAnyOf(Reason.MEMBER_LOST, Reason.DATA_LOST);
            }
        }
    }

    private static World tormented(int seed, boolean loseVolumes) {
        var random = new Random(seed);
        var world = new World(EditsTest.sized(3, 2));
        for (int round = random.nextInt(150); round > 0; round--) {
            if (random.nextBoolean()) {
                world.tick();
            }
            world.reconcile();
            strike(world, random, loseVolumes);
        }
        world.hung.clear();
        world.edit(EditsTest.sized(4, 3));
        return world;
    }

    private static void strike(World world, Random random, boolean loseVolumes) {
        var slot = new Slot(random.nextBoolean() ? "east" : "west", random.nextInt(3));
        String spec = EditsTest.sized(1 + random.nextInt(4), 1 + random.nextInt(3));
        int fault = random.nextInt(40);
        if (fault < 4) {
            world.pods.remove(slot);
        } else if (fault < 6) {
            world.hung.add(slot);
        } else if (fault < 9) {
            world.hung.clear();
        } else if (fault < 11) {
            world.edit(spec + ", image: 'node:" + random.nextInt(2) + "'");
        } else if (fault == 11) {
            world.deleteAndApply(spec);
        } else if (fault == 12 && loseVolumes) {
            world.deleteClaim(slot);
        } else if (fault == 13 && loseVolumes && world.nodes.volumes.containsKey(slot)) {
            world.wipe(slot);
        }
    }
}
