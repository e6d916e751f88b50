package dev.ringfort.e2e.trial;

import dev.ringfort.admin.TableStats;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.SplittableRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The same load under each compaction strategy, each on a fresh node. It sets no bounds; only the reads are checked. */
@Command(
        name = "amplification",
        description = "Measures the write, read and space amplification of each compaction strategy.")
final class AmplificationTrial extends Trial {
    private static final int ROW_BYTES = 1000;
    private static final int MOST_READS = 50_000;
    private static final int MOST_MEBIBYTES = 30_000;

    /** TimeWindow's default window is a day. */
    private static final Duration SERIES = Duration.ofDays(20);

    @Option(names = "--mebibytes", description = "The data to load. Twice as much again is then written.")
    private int mebibytes = 1024;

    @Option(names = "--only", split = ",", paramLabel = "STRATEGY", description = "The strategies to measure.")
    private List<Strategy> strategies = List.of(Strategy.values());

    @Override
    void checkOptions() {
        require(mebibytes > 0 && mebibytes <= MOST_MEBIBYTES, "--mebibytes must be from 1 to " + MOST_MEBIBYTES);
    }

    @Override
    void run(Site site, SplittableRandom random) throws IOException {
        say(
                "%n| Strategy | Write amplification | Runs | Files per read | Space at rest | Space at the peak | Compacted size |");
        say("|---|---|---|---|---|---|---|");
        for (Strategy strategy : EnumSet.copyOf(strategies)) {
            Node node = site.node(strategy.toString(), 1, "256Mi");
            attempt(strategy.toString(), () -> {
                try (Client client = node.start()) {
                    measure(strategy, node.admin(), client, random.split());
                }
            });
            site.clear();
            Folders.delete(node.data());
        }
    }

    private void measure(Strategy strategy, Admin admin, Client client, SplittableRandom random) {
        int rows = (int) (mebibytes * MEBIBYTE / ROW_BYTES);
        var table = new BulkTable(
                new Values(random.nextLong(), 0.5),
                ROW_BYTES,
                random,
                Instant.now().minus(SERIES),
                SERIES.dividedBy(3L * rows));
        client.createKeyspace(1);
        table.create(client, strategy);
        long peak;
        try (var bytesOnDisk = new Peak(() -> admin.stats(BulkTable.NAME).bytesOnDisk())) {
            if (strategy == Strategy.TIME_WINDOW) {
                table.growTo(client, 3 * rows);
            } else {
                table.growTo(client, rows);
                table.overwrite(client, 2L * rows, BulkTable.ROWS_IN_A_BATCH);
            }
            admin.flush();
            admin.awaitRest();
            peak = bytesOnDisk.value();
        }
        TableStats rested = admin.stats(BulkTable.NAME);
        int reads = Math.min(rows, MOST_READS);
        table.read(client, reads);
        TableStats read = admin.stats(BulkTable.NAME);
        admin.compact();
        double least = (double) admin.stats(BulkTable.NAME).bytesOnDisk();
        table.read(client, reads / 10);
        say(
                "| %s | %.2f | %d | %.2f | %.2f | %.2f | %,.0f MiB |",
                strategy,
                (double) (rested.flushedBytes() + rested.compactedBytes()) / rested.flushedBytes(),
                rested.runs(),
                (double) (read.filesRead() - rested.filesRead()) / (read.reads() - rested.reads()),
                rested.bytesOnDisk() / least,
                peak / least,
                least / MEBIBYTE);
        check(
                read.reads() - rested.reads() == reads,
                "%s: tablestats counts %d of %d reads",
                strategy,
                read.reads() - rested.reads(),
                reads);
    }
}
