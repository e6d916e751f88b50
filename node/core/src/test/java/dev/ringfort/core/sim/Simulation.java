package dev.ringfort.core.sim;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.port.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;

/** Simulated time and the one thread that everything runs on. The same seed gives the same run. */
public final class Simulation {
    private static final long START_MICROS = 1_800_000_000_000_000L;
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private record Event(long at, long serial, Runnable task) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return at != other.at ? Long.compare(at, other.at) : Long.compare(serial, other.serial);
        }
    }

    private final long seed;
    private final Random random;
    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final List<String> trace = new ArrayList<>();
    private long nanos;
    private long serial;
    private long fingerprint;
    private String process = "";

    public Simulation(long seed) {
        this.seed = seed;
        this.random = new Random(seed);
    }

    public RandomGenerator random() {
        return random;
    }

    public long nanos() {
        return nanos;
    }

    public Clock clock() {
        return new Clock() {
            @Override
            public long micros() {
                return START_MICROS + nanos / 1000;
            }

            @Override
            public long nanos() {
                return nanos;
            }
        };
    }

    public void at(long time, Runnable task) {
        events.add(new Event(Math.max(time, nanos), serial++, task));
    }

    public void after(Duration delay, Runnable task) {
        at(nanos + delay.toNanos(), task);
    }

    /** A hash of every frame delivered so far and of its time, which two runs from one seed must share. */
    public long fingerprint() {
        return fingerprint;
    }

    /** The name of the process whose task is running, or else the empty string. */
    public String process() {
        return process;
    }

    void enter(String name) {
        process = name;
    }

    void witness(long hash) {
        fingerprint = (fingerprint ^ hash ^ nanos) * 0x9e3779b97f4a7c15L + 1;
    }

    /** Adds a line to the trace, which two runs from one seed must share. */
    public void record(String what) {
        trace.add(nanos + " " + what);
    }

    public List<String> trace() {
        return trace;
    }

    public void runFor(Duration duration) {
        long end = nanos + duration.toNanos();
        at(end, () -> {});
        runUntil(() -> nanos >= end, duration.plus(PATIENCE));
    }

    public void runUntil(BooleanSupplier condition) {
        runUntil(condition, PATIENCE);
    }

    /** Runs until the future is done, and returns its value or throws its failure. */
    @CanIgnoreReturnValue
    public <T> T await(CompletableFuture<T> future) {
        runUntil(future::isDone);
        if (future.isCompletedExceptionally() && future.exceptionNow() instanceof RuntimeException failure) {
            throw failure;
        }
        return future.join();
    }

    private void runUntil(BooleanSupplier condition, Duration patience) {
        long deadline = nanos + patience.toNanos();
        Thread thread = Thread.currentThread();
        Thread.UncaughtExceptionHandler before = thread.getUncaughtExceptionHandler();
        List<Throwable> uncaught = new ArrayList<>();
        thread.setUncaughtExceptionHandler((_, thrown) -> uncaught.add(thrown));
        try {
            while (!condition.getAsBoolean()) {
                Event event = events.poll();
                if (event == null || nanos > deadline) {
                    throw new AssertionError("seed " + seed + ": the awaited condition never held");
                }
                nanos = event.at();
                process = "";
                event.task().run();
                if (!uncaught.isEmpty()) {
                    throw new AssertionError("seed " + seed + ": a callback threw", uncaught.getFirst());
                }
            }
        } finally {
            thread.setUncaughtExceptionHandler(before);
        }
    }
}
