package dev.ringfort.cluster.sim.run;

import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** What {@code e2e/simulate} starts: many seeds, one on each core at a time, or one seed with its trace. */
public final class LongRun {
    private static final String USAGE = "Usage: e2e/simulate [SEEDS [FIRST]] | e2e/simulate --replay SEED";

    private final Coverage coverage = new Coverage();
    private final SortedMap<Long, AssertionError> failures = new TreeMap<>();
    private final long began = System.nanoTime();
    private int finished;

    private LongRun() {}

    public static void main(String[] arguments) throws InterruptedException {
        String line = String.join(" ", arguments);
        if (line.matches("--replay \\d{1,18}")) {
            System.setProperty("slf4j.provider", NodeLogs.class.getName());
            System.setProperty("slf4j.internal.verbosity", "WARN");
            new Scenario(Long.parseLong(arguments[1]), System.out).run();
        } else if (line.matches("([1-9]\\d{0,8}( \\d{1,18})?)?")) {
            long seeds = arguments.length > 0 ? Long.parseLong(arguments[0]) : 2000;
            long first = arguments.length > 1 ? Long.parseLong(arguments[1]) : 1;
            System.exit(new LongRun().passes(first, seeds) ? 0 : 1);
        } else {
            System.err.println(USAGE);
            System.exit(2);
        }
    }

    private boolean passes(long first, long seeds) throws InterruptedException {
        // So that a run that is interrupted gives its account too.
        Runtime.getRuntime().addShutdownHook(new Thread(this::report));
        var next = new AtomicLong(first);
        List<Thread> threads = IntStream.range(0, Runtime.getRuntime().availableProcessors())
                .mapToObj(_ -> Thread.ofPlatform().start(() -> {
                    for (long seed = next.getAndIncrement(); seed < first + seeds; seed = next.getAndIncrement()) {
                        run(seed);
                    }
                }))
                .toList();
        for (Thread thread : threads) {
            thread.join();
        }
        return isSound(seeds);
    }

    private void run(long seed) {
        var scenario = new Scenario(seed, null);
        try {
            scenario.run();
            finish(seed, scenario, null);
        } catch (AssertionError failure) {
            finish(seed, scenario, failure);
        }
    }

    private synchronized void finish(long seed, Scenario scenario, AssertionError failure) {
        coverage.add(scenario.coverage());
        if (failure != null) {
            failures.put(seed, failure);
            System.err.println(failure.getMessage());
        }
        if (++finished % 100 == 0) {
            System.err.printf("%d seeds done, %d failed%n", finished, failures.size());
        }
    }

    private synchronized boolean isSound(long seeds) {
        return finished == seeds && failures.isEmpty() && coverage.total(Coverage.PURGED) > 0;
    }

    private synchronized void report() {
        Duration took = Duration.ofNanos(System.nanoTime() - began);
        coverage.print(System.out);
        Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
        System.out.printf(
                "%d of %d seeds passed in %d s, with %d s of CPU.%n",
                finished - failures.size(), finished, took.toSeconds(), cpu.toSeconds());
        if (!failures.isEmpty()) {
            System.out.printf(
                    "Failed: %s%nTo see one happen: e2e/simulate --replay %d%n",
                    failures.keySet(), failures.firstKey());
        }
        if (coverage.total(Coverage.PURGED) == 0) {
            System.out.println("Failed: no tombstone was ever purged, so the return of deleted data went untested.");
        }
    }
}
