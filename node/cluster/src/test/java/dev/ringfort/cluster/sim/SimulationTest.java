package dev.ringfort.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.TableId;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SimulationTest {
    private static final Replication THREE = new Replication.Simple(3);

    @Test
    void oneSeedGivesOneRun() {
        long trace = threeNodesThroughACrash(7);
        assertThat(threeNodesThroughACrash(7)).isEqualTo(trace);
        assertThat(threeNodesThroughACrash(8)).isNotEqualTo(trace);
    }

    @Test
    void aClusterRunsOnTheCallingThreadAlone() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long before = threads.getTotalStartedThreadCount();

        threeNodesThroughACrash(9);

        assertThat(threads.getTotalStartedThreadCount()).isEqualTo(before);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void quorumsHoldThroughPowerCutsPartitionsAndMoves(long seed) {
        var cluster = SimulatedCluster.of(seed, "east", "east", "east");
        RandomGenerator random = cluster.simulation().random();
        TableId table = cluster.createTable(THREE);
        var workload = new Workload(cluster, table, Consistency.QUORUM);

        for (int step = 0; step < 30; step++) {
            strike(cluster, table, random);
            cluster.simulation().runFor(Duration.ofMillis(random.nextInt(random.nextInt(4) == 0 ? 7000 : 150)));
        }
        cluster.network().heal();
        cluster.machines().stream().filter(machine -> !machine.isRunning()).forEach(Machine::start);
        cluster.settle();
        workload.finish();

        assertThat(workload.succeeded()).isPositive();
        assertThat(cluster.machine(0).cluster().metadata().readMembers()).hasSameSizeAs(cluster.machines());
    }

    /** A few by default; {@code -Dseeds=2000} for a long run. */
    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("seeds", 12));
    }

    private static void strike(SimulatedCluster cluster, TableId table, RandomGenerator random) {
        Machine victim = cluster.machine(random.nextInt(cluster.machines().size()));
        switch (random.nextInt(9)) {
            case 0 -> cluster.isolate(List.of(victim));
            case 1 -> {
                if (cluster.machines().size() < 6) {
                    cluster.addMachine("east", "rack1").start();
                }
            }
            case 2, 3 -> {
                if (victim.isRunning()) {
                    victim.crash();
                    victim.moveTo(random.nextBoolean() ? cluster.newAddress() : victim.address());
                }
            }
            case 6 -> {
                if (victim.isReady()) {
                    Futures.forget(victim.replicate(table, new Replication.Simple(random.nextInt(1, 4))));
                }
            }
            case 4, 5 -> cluster.network().heal();
            default ->
                cluster.machines().stream()
                        .filter(machine -> !machine.isRunning())
                        .forEach(Machine::start);
        }
    }

    @CanIgnoreReturnValue
    private static long threeNodesThroughACrash(long seed) {
        var cluster = SimulatedCluster.of(seed, "east", "east", "east");
        var workload = new Workload(cluster, cluster.createTable(THREE), Consistency.QUORUM);
        cluster.simulation().runFor(Duration.ofSeconds(5));
        cluster.machine(1).crash();
        cluster.simulation().runFor(Duration.ofSeconds(5));
        cluster.machine(1).start();
        cluster.settle();
        workload.finish();
        assertThat(workload.succeeded()).isGreaterThan(500);
        return cluster.simulation().fingerprint();
    }
}
