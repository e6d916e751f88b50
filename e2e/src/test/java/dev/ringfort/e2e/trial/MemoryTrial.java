package dev.ringfort.e2e.trial;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.SplittableRandom;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One small node with far more data than memory, a huge partition and many tables, all at once. */
@Command(
        name = "memory",
        description = "Gives a node of 512Mi far more data: its memory, CPU per request and restart stay bounded.")
final class MemoryTrial extends Trial {
    private static final long LIMIT_MEBIBYTES = 512;
    private static final double MOST_GROWTH = 2;
    private static final double MOST_SECONDS_TO_RESTART = 5;
    private static final double GIBIBYTE = 1 << 30;
    private static final int MOST_ROW_BYTES = 100_000;

    /** The node's CPU time for one request, in microseconds. */
    private record Costs(double write, double cachedRead, double uncachedRead) {}

    @Option(
            names = "--gibibytes",
            description = "The data to load. Costs are compared between a tenth of it and all of it.")
    private double gibibytes = 10;

    @Option(names = "--wide-gibibytes", description = "The size of the one wide partition.")
    private double wideGibibytes = 2;

    @Option(names = "--tables", description = "How many small tables to keep beside those.")
    private int tables = 1000;

    @Option(names = "--row-bytes", description = "The size of a value.")
    private int rowBytes = 1000;

    @Option(names = "--requests", description = "The writes, and the reads, over which a cost is measured.")
    private int requests = 300_000;

    @Override
    void checkOptions() {
        require(
                rowBytes >= Values.LEAST_BYTES && rowBytes <= MOST_ROW_BYTES,
                "--row-bytes must be from %d to %d".formatted(Values.LEAST_BYTES, MOST_ROW_BYTES));
        require(
                rowsIn(gibibytes) >= 10 && rowsIn(gibibytes) <= 100_000_000,
                "--gibibytes must make from 10 to 100,000,000 rows");
        require(wideGibibytes >= 0 && tables >= 0, "--wide-gibibytes and --tables cannot be negative");
        require(requests > 0, "--requests must be 1 or more");
    }

    @Override
    void run(Site site, SplittableRandom random) throws IOException {
        Node node = site.node("node", 1, LIMIT_MEBIBYTES + "Mi");
        try (var own = new Peak(() -> node.memoryBytes("RssAnon", "RssShmem"));
                var withFiles = new Peak(() -> node.memoryBytes("VmHWM"))) {
            attempt("memory", () -> new Run(node, own, random).run());
            say(
                    "Peak RssAnon + RssShmem: %d MiB. VmHWM, which counts mapped files too: %d MiB.",
                    own.value() / MEBIBYTE, withFiles.value() / MEBIBYTE);
            check(
                    own.value() <= LIMIT_MEBIBYTES * MEBIBYTE,
                    "the process took %.1f MiB, more than %d",
                    (double) own.value() / MEBIBYTE,
                    LIMIT_MEBIBYTES);
        }
    }

    private long rowsIn(double size) {
        return (long) Math.ceil(size * GIBIBYTE / rowBytes);
    }

    private final class Run {
        private final Node node;
        private final Peak memory;
        private final ManyTables small;
        private final BulkTable bulk;
        private final WidePartition wide;

        Run(Node node, Peak memory, SplittableRandom random) {
            this.node = node;
            this.memory = memory;
            var values = new Values(random.nextLong(), 0);
            small = new ManyTables(values, tables);
            bulk = new BulkTable(values, rowBytes, random, Instant.now(), Duration.ZERO);
            wide = new WidePartition(values, rowBytes, rowsIn(wideGibibytes));
        }

        void run() {
            try (Client client = node.start()) {
                client.createKeyspace(1);
                step("Created, wrote and read %,d tables".formatted(tables), () -> {
                    small.write(client);
                    small.read(client);
                });
                bulk.create(client, Strategy.SIZE_TIERED);
                Costs before = loadAndMeasure(client, gibibytes / 10);
                Costs after = loadAndMeasure(client, gibibytes);
                compare("write", before.write(), after.write());
                compare("read from the page cache", before.cachedRead(), after.cachedRead());
                compare("read from the device", before.uncachedRead(), after.uncachedRead());
                say(
                        "A read from the device with all the data costs %.2f times one from the page cache with a tenth.",
                        after.uncachedRead() / before.cachedRead());
                step("Wrote a partition of %.2f GiB".formatted(wideGibibytes), () -> wide.write(client));
                step("Read it forwards", () -> wide.read(client, false));
                step("Read it backwards", () -> wide.read(client, true));
            }
            step("Stopped on SIGTERM", node::stop);
            try (Client client = restart("SIGTERM")) {
                // So that the kill leaves a log to replay.
                bulk.overwrite(client, requests / 3, BulkTable.ROWS_IN_A_BATCH);
                node.kill();
            }
            try (Client client = restart("SIGKILL")) {
                step("Read every small table and a sample of the rows again", () -> {
                    small.read(client);
                    bulk.read(client, requests / 3);
                });
            }
        }

        /** All writes of the stage count, since a large compaction is the cost of all that led up to it. */
        private Costs loadAndMeasure(Client client, double size) {
            long writes = rowsIn(size) - bulk.rows() + requests;
            double start = node.cpuSeconds();
            step("Loaded up to %.2f GiB".formatted(size), () -> bulk.growTo(client, (int) rowsIn(size)));
            bulk.overwrite(client, requests, 1);
            node.admin().awaitRest();
            double write = (node.cpuSeconds() - start) * 1e6 / writes;

            var pageCache = new PageCache(node);
            pageCache.fill();
            // The first reads warm the compiler and the node's own cache, and are not counted.
            bulk.read(client, requests);
            double cachedRead = microsPerRead(client, requests);
            pageCache.empty();
            // So few that they hardly fill the page cache again.
            var costs = new Costs(write, cachedRead, microsPerRead(client, Math.ceilDiv(requests, 10)));
            say(
                    "CPU at %.2f GiB, in %d runs: %.1f us a write; %.1f us a read from the page cache, and %.1f from the device.",
                    size,
                    node.admin().stats(BulkTable.NAME).runs(),
                    costs.write(),
                    costs.cachedRead(),
                    costs.uncachedRead());
            return costs;
        }

        private double microsPerRead(Client client, int reads) {
            double start = node.cpuSeconds();
            bulk.read(client, reads);
            return (node.cpuSeconds() - start) * 1e6 / reads;
        }

        private void compare(String request, double before, double after) {
            say("CPU per %s grew by a factor of %.2f.", request, after / before);
            check(after < MOST_GROWTH * before, "CPU per %s grew from %.1f to %.1f us", request, before, after);
        }

        private Client restart(String signal) {
            var watch = Stopwatch.start();
            Client client = node.start();
            bulk.read(client, 1);
            double seconds = watch.seconds();
            say("After %s, the first read was answered %.2f s from the launch.", signal, seconds);
            check(seconds < MOST_SECONDS_TO_RESTART, "the restart after %s took %.2f s", signal, seconds);
            return client;
        }

        private void step(String done, Runnable work) {
            var watch = Stopwatch.start();
            work.run();
            say("%s in %.1f s; peak memory so far %d MiB.", done, watch.seconds(), memory.value() / MEBIBYTE);
        }
    }
}
