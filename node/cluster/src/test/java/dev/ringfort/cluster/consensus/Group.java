package dev.ringfort.cluster.consensus;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.port.Scheduler;
import dev.ringfort.core.sim.SimulatedDisk;
import dev.ringfort.core.sim.SimulatedScheduler;
import dev.ringfort.core.sim.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;

/** Registers on simulated machines and a network with faults. It checks Raft's promises whenever a value appears. */
final class Group {
    static final Path FOLDER = Path.of("/data/consensus");
    static final Versioned FIRST = new Versioned(1, Bytes.utf8("first"));

    final Simulation simulation;
    final RandomGenerator random;
    final List<Machine> machines = new ArrayList<>();
    final List<String> violations = new ArrayList<>();
    /** The chance that a message is lost, and also that it is repeated, and also that it is very late. */
    double noise;

    long messagesSent;
    long acknowledgedVersion;
    private final Map<Long, Bytes> history = new HashMap<>();
    private long serial;

    Group(long seed) {
        simulation = new Simulation(seed);
        random = simulation.random();
    }

    /** Machines at "datacenter/rack"; the first founds, and all have settled. */
    static Group of(long seed, String... locations) {
        var group = new Group(seed);
        for (String location : locations) {
            group.add(location);
        }
        group.machines.getFirst().register.found(FIRST);
        group.runSeconds(5);
        return group;
    }

    @CanIgnoreReturnValue
    Machine add(String location) {
        int slash = location.indexOf('/');
        var machine = new Machine(new Location(location.substring(0, slash), location.substring(slash + 1)));
        machines.add(machine);
        machine.start();
        return machine;
    }

    void runSeconds(double seconds) {
        simulation.runFor(Duration.ofMillis((long) (seconds * 1000)));
        assertThat(violations).isEmpty();
    }

    Optional<Machine> anyLeader() {
        return machines.stream().filter(Machine::leads).findFirst();
    }

    Machine leader() {
        simulation.runUntil(() -> anyLeader().isPresent());
        return anyLeader().orElseThrow();
    }

    List<Machine> voters() {
        Set<HostId> voters = leader().register.voters();
        return machines.stream().filter(machine -> voters.contains(machine.id)).toList();
    }

    List<Machine> followers() {
        return voters().stream().filter(voter -> !voter.leads()).toList();
    }

    /** Makes one change through the leader, and waits for it. */
    @CanIgnoreReturnValue
    Versioned change() {
        return simulation.await(leader().propose());
    }

    private void observe(Versioned value) {
        Bytes before = history.putIfAbsent(value.version(), value.value());
        if (before != null && !before.equals(value.value())) {
            violations.add("two values have version " + value.version());
        }
    }

    final class Machine implements Register.Host {
        final HostId id = HostId.random(random);
        final Location location;
        final SimulatedDisk platter = new SimulatedDisk(random);
        final FaultyDisk disk = new FaultyDisk(platter, this::diskFailed);
        Register register;
        Versioned latest = new Versioned(0, Bytes.EMPTY);
        boolean running;
        boolean member = true;
        /** Machines reach each other only on the same side. */
        int side;

        /** How much longer what it sends is on its way. */
        Duration lag = Duration.ZERO;

        /** The others take it to be up, whether it is or not. */
        boolean rumouredToLive;

        private SimulatedScheduler scheduler;
        private boolean diesWithItsDisk;
        private long pausedUntil;

        private Machine(Location location) {
            this.location = location;
        }

        void start() {
            disk.mend();
            diesWithItsDisk = false;
            running = true;
            scheduler = new SimulatedScheduler(simulation);
            var ports = new Ports(simulation.clock(), random, new PausingScheduler(), disk, null);
            register = Register.open(FOLDER, id, 0, ports, this);
            steerForEver(scheduler.controlLoop());
        }

        /** Ends the process; what it wrote stays in the page cache. */
        void kill() {
            running = false;
            scheduler.stop();
        }

        void cutPower() {
            kill();
            platter.cutPower();
        }

        /** The power goes in the middle of whatever task makes that write. */
        void cutPowerAfter(int writes) {
            diesWithItsDisk = true;
            disk.failAfter(writes);
        }

        void pause(Duration duration) {
            pausedUntil = simulation.nanos() + duration.toNanos();
        }

        boolean leads() {
            return running && register.leader().equals(Optional.of(id));
        }

        CompletableFuture<Versioned> propose() {
            long floor = acknowledgedVersion;
            return register.compareAndSet(latest.version(), Bytes.utf8("value " + serial++))
                    .thenApply(current -> {
                        observe(current);
                        if (current.version() < floor) {
                            violations.add("version " + floor + " was acknowledged, and later " + current.version());
                        }
                        acknowledgedVersion = Math.max(acknowledgedVersion, current.version());
                        return current;
                    });
        }

        @Override
        public void send(HostId to, Bytes message) {
            if (!running) {
                return;
            }
            messagesSent++;
            simulation.record(id + " to " + to + " " + message.crc32c());
            Machine target = machines.stream()
                    .filter(other -> other.id.equals(to))
                    .findFirst()
                    .orElseThrow();
            if (!reaches(target) || random.nextDouble() < noise) {
                return;
            }
            for (int copies = random.nextDouble() < noise ? 2 : 1; copies > 0; copies--) {
                long delay = random.nextLong(random.nextDouble() < noise ? 10_000_000_000L : 2_000_000);
                simulation.at(simulation.nanos() + lag.toNanos() + delay, () -> target.register.receive(id, message));
            }
        }

        @Override
        public void committed(Versioned value) {
            latest = value;
            observe(value);
            if (register.voters().size() > 3) {
                violations.add("there are four voters");
            }
        }

        private boolean reaches(Machine other) {
            return other.running && other.side == side;
        }

        private void diskFailed() {
            if (diesWithItsDisk && running) {
                cutPower();
            }
        }

        private void steerForEver(Loop loop) {
            register.steer(machines.stream()
                    .filter(other -> other.member)
                    .map(other ->
                            new Candidate(other.id, other.location, reaches(other) || other.rumouredToLive, false))
                    .toList());
            loop.schedule(Duration.ofMillis(500), () -> steerForEver(loop));
        }

        /** Its worker stands still during a pause, as in a long collection of garbage. */
        private final class PausingScheduler implements Scheduler, Loop {
            private final Loop worker = scheduler.newWorker("consensus");
            private final Queue<Runnable> held = new ArrayDeque<>();

            @Override
            public void execute(Runnable task) {
                held.add(task);
                worker.execute(this::runNext);
            }

            private void runNext() {
                if (simulation.nanos() < pausedUntil) {
                    worker.schedule(Duration.ofNanos(pausedUntil - simulation.nanos()), this::runNext);
                } else {
                    held.remove().run();
                }
            }

            @Override
            public void schedule(Duration delay, Runnable task) {
                worker.schedule(delay, () -> execute(task));
            }

            @Override
            public Loop newWorker(String name) {
                return this;
            }

            @Override
            public List<Loop> requestLoops() {
                return scheduler.requestLoops();
            }

            @Override
            public Loop controlLoop() {
                return scheduler.controlLoop();
            }

            @Override
            public void rest(Duration duration) {}

            @Override
            public Executor io() {
                return scheduler.io();
            }
        }
    }
}
