package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A stopped process keeps its connections open and reads nothing, so what is sent to it piles up at the senders. */
@Command(
        name = "frozen",
        description = "Freezes one of three replicas under load: no request fails, and memory stays bounded.")
final class FrozenTrial extends Trial {
    private static final int SECONDS_BEFORE_AND_AFTER = 15;
    private static final int SECONDS_TO_CONVERGE = 300;
    private static final int MOST_FAILURES_SHOWN = 5;

    /** A node takes no more hints once it has 1 GiB, which the last of them may overshoot. */
    private static final long MOST_HINT_BYTES = 1025 * MEBIBYTE;

    @Option(names = "--seconds", description = "How long the replica stays frozen.")
    private int seconds = 60;

    @Option(names = "--mebibytes", description = "Each node's --memory.")
    private int mebibytes = 256;

    /** The most that one node has taken. */
    private record Usage(Node node, Peak memory, Peak hints) {
        static Usage watch(Node node) {
            return new Usage(
                    node,
                    new Peak(() -> node.memoryBytes("RssAnon", "RssShmem")),
                    new Peak(() -> Replicas.hintBytes(node)));
        }
    }

    @Override
    void checkOptions() {
        require(seconds > 0, "--seconds must be 1 or more");
        require(mebibytes >= 256, "--mebibytes must be 256 or more");
    }

    @Override
    void run(Site site, SplittableRandom random) throws IOException {
        Replicas all = Replicas.three(site, mebibytes + "Mi");
        Node frozen = all.nodes().get(random.nextInt(all.nodes().size()));
        Replicas others = all.without(frozen);
        var load = new MixedLoad(random);
        all.start(3);
        try (Client client = frozen.connect()) {
            client.createKeyspace(3);
            load.create(client);
        }
        List<Usage> usages = all.nodes().stream().map(Usage::watch).toList();
        try {
            freezeUnderLoad(frozen, others, load, random);
            var watch = Stopwatch.start();
            boolean converged = Replicas.await(
                    watch, SECONDS_TO_CONVERGE, () -> all.hintBytes() == 0 && all.unrepairedBytes() == 0);
            say(
                    "%.1f s after the load, %,d bytes of hints and %,d unrepaired bytes are left.",
                    watch.seconds(), all.hintBytes(), all.unrepairedBytes());
            check(converged, "the replicas have not converged in %d s", SECONDS_TO_CONVERGE);
        } finally {
            usages.forEach(this::report);
        }
        others.kill();
        try (Client client = frozen.connect()) {
            load.checkEveryRow(client, DefaultConsistencyLevel.ONE);
        }
        say("%s alone has every acknowledged write.", frozen);
    }

    private void freezeUnderLoad(Node frozen, Replicas others, MixedLoad load, SplittableRandom random) {
        try (load) {
            load.start(others.nodes(), random);
            Stopwatch.pause(SECONDS_BEFORE_AND_AFTER);
            report("Before the freeze", load.lap());
            frozen.signal("STOP");
            Stopwatch.pause(seconds);
            report("With " + frozen + " frozen", load.lap());
            frozen.signal("CONT");
            Stopwatch.pause(SECONDS_BEFORE_AND_AFTER);
        }
        report("After the thaw", load.lap());
    }

    private void report(String phase, MixedLoad.Tally tally) {
        int failed =
                tally.failures.values().stream().mapToInt(Integer::intValue).sum();
        say(
                "%s: %,d requests in %.0f s, of which %,d failed; %,d MiB written; the slowest took %,d ms.",
                phase,
                tally.answers.get(),
                tally.seconds(),
                failed,
                tally.writtenBytes.get() / MEBIBYTE,
                tally.longestMillis.get());
        check(tally.answers.get() > 0, "%s, no request was answered", phase);
        tally.failures.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(MOST_FAILURES_SHOWN)
                .forEach(failure -> check(false, "%s, %,d times %s", phase, failure.getValue(), failure.getKey()));
    }

    private void report(Usage usage) {
        usage.memory().close();
        usage.hints().close();
        long memory = usage.memory().value();
        long hints = usage.hints().value();
        say(
                "%s took at most %d of %d MiB of memory, and %,d of %,d MiB for hints.",
                usage.node(), memory / MEBIBYTE, mebibytes, hints / MEBIBYTE, MOST_HINT_BYTES / MEBIBYTE);
        check(memory <= mebibytes * MEBIBYTE, "%s took more memory than it was given", usage.node());
        check(hints <= MOST_HINT_BYTES, "%s kept more hints than the bound", usage.node());
    }
}
