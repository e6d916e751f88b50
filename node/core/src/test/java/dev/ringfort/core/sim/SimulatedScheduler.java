package dev.ringfort.core.sim;

import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;

/** The threads of one run of one process. Every task waits a random moment, so loops interleave differently by seed. */
public final class SimulatedScheduler implements Scheduler {
    private static final long LOOP_JITTER_NANOS = 20_000;
    private static final long DISK_JITTER_NANOS = 1_000_000;

    private final Simulation simulation;
    private final List<Loop> requestLoops;
    private final Loop controlLoop;
    private boolean stopped;
    private Duration rested = Duration.ZERO;

    public SimulatedScheduler(Simulation simulation) {
        this.simulation = simulation;
        this.requestLoops = List.of(new SimulatedLoop(LOOP_JITTER_NANOS), new SimulatedLoop(LOOP_JITTER_NANOS));
        this.controlLoop = new SimulatedLoop(LOOP_JITTER_NANOS);
    }

    /** Ends the process: none of its tasks runs any more. */
    public void stop() {
        stopped = true;
    }

    @Override
    public List<Loop> requestLoops() {
        return requestLoops;
    }

    @Override
    public Loop controlLoop() {
        return controlLoop;
    }

    @Override
    public Loop newWorker(String name) {
        return new SimulatedLoop(DISK_JITTER_NANOS);
    }

    @Override
    public Executor io() {
        return task -> runAt(simulation.nanos() + simulation.random().nextLong(DISK_JITTER_NANOS), task);
    }

    @Override
    public void rest(Duration duration) {
        rested = rested.plus(duration); // No task takes simulated time, so this passes none.
    }

    public Duration rested() {
        return rested;
    }

    private void runAt(long time, Runnable task) {
        simulation.at(time, () -> {
            if (!stopped) {
                task.run();
            }
        });
    }

    private final class SimulatedLoop implements Loop {
        private final long jitter;
        private long busyUntil;

        SimulatedLoop(long jitter) {
            this.jitter = jitter;
        }

        @Override
        public void execute(Runnable task) {
            busyUntil =
                    Math.max(busyUntil, simulation.nanos() + simulation.random().nextLong(jitter));
            runAt(busyUntil, task);
        }

        @Override
        public void schedule(Duration delay, Runnable task) {
            runAt(simulation.nanos() + delay.toNanos(), () -> execute(task));
        }
    }
}
