package dev.ringfort.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.CoordinationException;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.sim.Simulation;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.random.RandomGenerator;

/**
 * Clients that keep reading and writing registers through random ready nodes, and check each answer: a read sees every
 * write that was acknowledged, and every value that was read, before it began; and never a write that was refused as
 * Unavailable.
 */
public final class Workload {
    private static final int REGISTERS = 60;
    private static final Bytes PADDING = Bytes.wrap(new byte[200]);

    private final SimulatedCluster cluster;
    private final Simulation simulation;
    private final Registers registers;
    private final Consistency level;
    private final long[] floor = new long[REGISTERS];
    private final Set<Long> refused = new HashSet<>();
    private final Set<Long> seen = new HashSet<>();
    private long lastValue;
    private int succeeded;
    private int failed;
    private boolean stopped;

    public Workload(SimulatedCluster cluster, TableId table, Consistency level) {
        this.cluster = cluster;
        this.simulation = cluster.simulation();
        this.registers = new Registers(table);
        this.level = level;
        issue();
    }

    public int succeeded() {
        return succeeded;
    }

    public int failed() {
        return failed;
    }

    /** Stops the clients, and checks a scan through every running node. */
    public void finish() {
        stopped = true;
        simulation.runFor(Duration.ofSeconds(12));
        for (Machine machine : cluster.running()) {
            SortedMap<Integer, Long> values = Registers.valuesOf(machine.readAll(registers.all(), level));
            for (int register = 0; register < REGISTERS; register++) {
                observe(register, floor[register], values.getOrDefault(register, Registers.UNSET));
            }
        }
        assertThat(Collections.disjoint(seen, refused))
                .as("no refused write was applied")
                .isTrue();
    }

    private void issue() {
        if (stopped) {
            return;
        }
        RandomGenerator random = simulation.random();
        // Bursts reach into the milliseconds that a step of a move takes; lulls keep long runs cheap.
        simulation.at(
                simulation.nanos() + random.nextLong(random.nextInt(20) == 0 ? 200_000_000 : 1_000_000), this::issue);
        List<Machine> ready =
                cluster.machines().stream().filter(Machine::isReady).toList();
        if (ready.isEmpty()) {
            return;
        }
        Machine coordinator = ready.get(random.nextInt(ready.size()));
        if (random.nextBoolean()) {
            write(coordinator, random.nextInt(REGISTERS), ++lastValue);
        } else {
            read(coordinator, random.nextInt(REGISTERS));
        }
    }

    private void write(Machine coordinator, int register, long value) {
        Futures.then(
                coordinator.write(registers.set(register, value, PADDING), level),
                _ -> {
                    succeeded++;
                    floor[register] = Math.max(floor[register], value);
                },
                failure -> {
                    countFailure(failure);
                    if (failure instanceof CoordinationException.Unavailable) {
                        refused.add(value);
                    }
                });
    }

    private void read(Machine coordinator, int register) {
        long atLeast = floor[register];
        Futures.then(
                coordinator.read(registers.get(register), level),
                page -> {
                    succeeded++;
                    observe(register, atLeast, Registers.valueOf(page.data()));
                },
                this::countFailure);
    }

    private void observe(int register, long atLeast, long value) {
        assertThat(value).as("register %d", register).isGreaterThanOrEqualTo(atLeast);
        floor[register] = Math.max(floor[register], value);
        seen.add(value);
    }

    private void countFailure(Throwable failure) {
        failed++;
        assertThat(failure)
                .isInstanceOf(CoordinationException.class)
                .isNotInstanceOf(CoordinationException.ReplicaFailure.class);
    }
}
