package dev.ringfort.operator.cluster;

import static dev.ringfort.operator.cluster.World.sized;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Seeded runs in which faults and edits strike between any two steps. The model itself fails any step that is unsafe. */
class FaultsTest {
    private static final int FIRST = Integer.getInteger("faults.first", 0);
    private static final int END = FIRST + Integer.getInteger("faults.seeds", 30);

    @Test
    void evictionsEditsAndDeletionsAtAnyMomentEndInOneWholeRing() {
        for (int seed = FIRST; seed < END; seed++) {
            World world = tormented(seed, false);

            assertWhole(world, world.settle(), seed);
        }
    }

    @Test
    void volumesLostAtAnyMomentNeverMakeASecondClusterOrAnExtraMember() {
        for (int seed = FIRST; seed < END; seed++) {
            World world = tormented(seed, true);

            List<Finding> findings = world.settle();

            assertThat(world.taken(Step.Enroll.class))
                    .as("seed %d", seed)
                    .allMatch(step -> step.enrollment().clusterId().equals(world.ledger.clusterId()));
            if (world.volumes.values().stream().anyMatch(volume -> world.nodes.serves(volume.hostId))) {
                assertWhole(world, findings, seed);
            } else {
                assertThat(findings)
                        .as("seed %d: %s", seed, findings)
                        .extracting(Finding::reason)
                        .containsExactly(Reason.DATA_LOST);
            }
        }
    }

    private static void assertWhole(World world, List<Finding> findings, int seed) {
        assertThat(findings).as("seed %d", seed).isEmpty();
        assertThat(world.nodes.ring.keySet()).as("seed %d", seed).hasSize(5).allMatch(world.nodes::serves);
        assertThat(world.pods).as("seed %d", seed).hasSize(5);
    }

    private static World tormented(int seed, boolean loseVolumes) {
        var random = new Random(seed);
        var world = new World(sized(3, 2));
        world.unanswered = _ -> random.nextInt(10) == 0;
        for (int round = random.nextInt(300); round > 0; round--) {
            if (random.nextBoolean()) {
                world.tick();
            }
            world.reconcile();
            strike(world, random, loseVolumes);
        }
        world.hung.clear();
        world.unanswered = _ -> false;
        world.edit(sized(3, 2) + ", image: 'node:1', storage: {size: 20Gi}");
        return world;
    }

    private static void strike(World world, Random random, boolean loseVolumes) {
        var slot = new Slot(random.nextBoolean() ? "east" : "west", random.nextInt(4));
        String spec = random.nextInt(5) == 0
                ? "datacenters: [{name: %s, nodes: 2}]".formatted(slot.datacenter())
                : sized(1 + random.nextInt(4), 1 + random.nextInt(3));
        int fault = random.nextInt(80);
        if (fault < 4) {
            world.pods.remove(slot);
        } else if (fault < 6) {
            world.hung.add(slot);
        } else if (fault < 12) {
            world.hung.clear();
        } else if (fault < 15) {
            world.edit("%s, image: 'node:%d', storage: {size: %d0Gi}, paused: %b"
                    .formatted(spec, random.nextInt(2), 1 + random.nextInt(2), random.nextInt(6) == 0));
        } else if (fault == 15) {
            world.deleteAndApply(spec);
        } else if (fault == 16 && loseVolumes) {
            world.deleteClaim(slot);
        } else if (fault == 17 && loseVolumes && world.volumes.containsKey(slot)) {
            world.wipe(slot);
        }
    }
}
