package dev.ringfort.core.sim;

import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Scheduler;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;

/** The threads of one run of one process. Every task waits a random moment, so loops interleave differently by seed. */
public final class SimulatedScheduler implements Scheduler {
    private static final long LOOP_JITTER_NANOS = 20_000;
    private static final long DISK_JITTER_NANOS = 1_000_000;

    private final Simulation simulation;
    private final String name;
    private final List<Loop> requestLoops;
    private final Loop controlLoop;
    private final Threads loops = new Threads();
    private final Threads workers = new Threads();
    private boolean stopped;
    private Duration rested = Duration.ZERO;

    public SimulatedScheduler(Simulation simulation) {
        this(simulation, "");
    }

    public SimulatedScheduler(Simulation simulation, String name) {
        this.simulation = simulation;
        this.name = name;
        this.requestLoops =
                List.of(new SimulatedLoop(loops, LOOP_JITTER_NANOS), new SimulatedLoop(loops, LOOP_JITTER_NANOS));
        this.controlLoop = new SimulatedLoop(loops, LOOP_JITTER_NANOS);
    }

    /** Ends the process: none of its tasks runs any more. */
    public void stop() {
        stopped = true;
    }

    /** Stops every thread, as SIGSTOP does. Timers that fall due meanwhile fire late. */
    public void pause() {
        loops.hold();
        workers.hold();
    }

    public void resume() {
        loops.release();
        workers.release();
    }

    public boolean isPaused() {
        return loops.holds > 0;
    }

    /** Stops only the threads that may wait for the disk, as a disk that hangs does. */
    public void stallWorkers() {
        workers.hold();
    }

    public void resumeWorkers() {
        workers.release();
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
        return new SimulatedLoop(workers, DISK_JITTER_NANOS);
    }

    @Override
    public Executor io() {
        return task -> workers.runAt(simulation.nanos() + simulation.random().nextLong(DISK_JITTER_NANOS), task);
    }

    @Override
    public void rest(Duration duration) {
        rested = rested.plus(duration); // No task takes simulated time, so this passes none.
    }

    public Duration rested() {
        return rested;
    }

    /** Threads that stand still together. */
    private final class Threads {
        private final Queue<Runnable> overdue = new ArrayDeque<>();
        private int holds;

        void hold() {
            holds++;
        }

        void release() {
            holds--;
            catchUp();
        }

        void runAt(long time, Runnable task) {
            simulation.at(time, () -> {
                if (holds > 0 || !overdue.isEmpty()) {
                    overdue.add(task);
                } else {
                    run(task);
                }
            });
        }

        private void catchUp() {
            simulation.at(simulation.nanos(), () -> {
                if (holds == 0 && !overdue.isEmpty()) {
                    run(overdue.remove());
                    catchUp();
                }
            });
        }

        private void run(Runnable task) {
            if (!stopped) {
                simulation.enter(name);
                task.run();
            }
        }
    }

    private final class SimulatedLoop implements Loop {
        private final Threads threads;
        private final long jitter;
        private long busyUntil;

        SimulatedLoop(Threads threads, long jitter) {
            this.threads = threads;
            this.jitter = jitter;
        }

        @Override
        public void execute(Runnable task) {
            busyUntil =
                    Math.max(busyUntil, simulation.nanos() + simulation.random().nextLong(jitter));
            threads.runAt(busyUntil, task);
        }

        @Override
        public void schedule(Duration delay, Runnable task) {
            threads.runAt(simulation.nanos() + delay.toNanos(), () -> execute(task));
        }
    }
}
