package dev.ringfort.e2e.differential;

import dev.ringfort.e2e.differential.history.History;
import dev.ringfort.e2e.differential.history.Step;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command. It exits with 0 if all answers agree, with 1 after a difference, and with 2 if it could not compare. */
@Command(
        name = "e2e/differential",
        showDefaultValues = true,
        sortOptions = false,
        exitCodeOnExecutionException = 2,
        description = "Starts Cassandra and Ringfort, sends both the same random statements, and compares the answers.")
final class Differential implements Callable<Integer> {
    private static final int HISTORY_LENGTH = 2500;
    private static final int HISTORIES_AT_ONCE = 32;
    private static final int SECONDS_BETWEEN_REPORTS = 15;

    @Option(names = "--seed", description = "Of the first history; each further one takes the next number.")
    private long seed = System.currentTimeMillis() % 1_000_000_000;

    @Option(names = "--statements", description = "How many to send, at least.")
    private int statements = 100_000;

    @Option(names = "--differences", description = "Stop after this many. ")
    private int mostDifferences = 1;

    @Option(names = "--shorten", paramLabel = "SECONDS", description = "How long to work on shortening each script.")
    private int shortenSeconds = 60;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(names = "--check-options", hidden = true)
    private boolean onlyCheckOptions;

    @Option(names = "--cassandra", hidden = true, required = true)
    private InetAddress cassandra;

    @Option(names = "--ringfort", hidden = true, required = true)
    private InetAddress ringfort;

    private final Tally tally = new Tally();
    private final AtomicInteger historiesStarted = new AtomicInteger();
    private final AtomicInteger differences = new AtomicInteger();

    static void main(String[] arguments) {
        System.exit(new CommandLine(new Differential()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException, ExecutionException {
        if (onlyCheckOptions) {
            return 0;
        }
        System.out.printf("Comparing %,d statements from seed %d.%n", statements, seed);
        try (var servers = new Servers(cassandra, ringfort);
                var threads = Executors.newVirtualThreadPerTaskExecutor();
                var timer = Executors.newSingleThreadScheduledExecutor()) {
            var _ = timer.scheduleAtFixedRate(
                    () -> System.out.printf("%,d so far%n", tally.statements()),
                    SECONDS_BETWEEN_REPORTS,
                    SECONDS_BETWEEN_REPORTS,
                    TimeUnit.SECONDS);
            Instant start = Instant.now();
            Callable<Object> worker = Executors.callable(() -> compareHistories(servers));
            for (Future<Object> done : threads.invokeAll(Collections.nCopies(HISTORIES_AT_ONCE, worker))) {
                done.get();
            }
            long seconds = Duration.between(start, Instant.now()).toSeconds();

            System.out.printf(
                    "%n%s%n%,d statements from seed %d in %d s; differences: %d.%n",
                    tally.table(), tally.statements(), seed, seconds, differences.get());
        }
        return differences.get() == 0 ? 0 : 1;
    }

    private void compareHistories(Servers servers) {
        int histories = Math.ceilDiv(statements, HISTORY_LENGTH);
        for (int i = historiesStarted.getAndIncrement();
                i < histories && !hasEnough();
                i = historiesStarted.getAndIncrement()) {

            long historySeed = seed + i;
            try (Servers.Keyspace keyspace = servers.newKeyspace()) {
                compare(historySeed, keyspace, difference -> report(difference, servers));
            }
        }
    }

    /** A history ends at a write that differs, since the servers then hold different data. */
    private void compare(long historySeed, Servers.Keyspace keyspace, Consumer<Difference> found) {
        List<Step> history = History.of(historySeed, HISTORY_LENGTH);
        List<Step> changes = new ArrayList<>();
        for (int i = 0; i < history.size() && !hasEnough(); i++) {
            Step step = history.get(i);
            Optional<Servers.Answers> taken = keyspace.take(step);
            if (step instanceof Step.Statement statement) {
                Servers.Answers answers = taken.orElseThrow();
                tally.count(statement.kind(), answers);
                if (!answers.agree()) {
                    found.accept(new Difference(historySeed, List.copyOf(changes), statement, answers));
                    if (!statement.kind().isQuery()) {
                        return;
                    }
                }
                if (statement.kind().isQuery()) {
                    continue;
                }
            }
            changes.add(step);
        }
    }

    private boolean hasEnough() {
        return differences.get() >= mostDifferences;
    }

    private void report(Difference difference, Servers servers) {
        if (differences.incrementAndGet() <= mostDifferences) {
            System.out.printf(
                    "%n# A difference. To see it again: e2e/differential --seed %d --statements 1%n%s%n",
                    difference.seed(),
                    difference
                            .shortened(servers, Duration.ofSeconds(shortenSeconds))
                            .script());
        }
    }
}
