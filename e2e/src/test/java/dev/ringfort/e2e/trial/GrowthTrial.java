package dev.ringfort.e2e.trial;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Adds a fourth node to three that each hold all of a table, in Ringfort and then in Cassandra. */
@Command(name = "growth", description = "Measures adding a node, with the cleanup that follows, beside Cassandra.")
final class GrowthTrial extends Trial {
    private static final int ROW_BYTES = 1000;
    private static final int READS = 20_000;

    private static final double LEAST_RATIO = 3;

    /** Three copies on four nodes leave each with three quarters. */
    private static final double MOST_LEFT = 0.85;

    @Option(names = "--mebibytes", description = "What each of the three nodes holds.")
    private int mebibytes = 1024;

    @Option(names = "--alone", description = "Leave Cassandra out.")
    private boolean alone;

    private record Timing(double streaming, double cleanup) {
        double total() {
            return streaming + cleanup;
        }
    }

    @Override
    void checkOptions() {
        require(mebibytes >= 64 && mebibytes <= 30_000, "--mebibytes must be from 64 to 30000");
    }

    @Override
    void run(Site site, SplittableRandom random) throws IOException {
        long seed = random.nextLong();
        Timing ours = ringfort(site, table(seed));
        site.clear();
        if (!alone) {
            double ratio = cassandra(site, table(seed)).total() / ours.total();
            say("Ringfort is %.1f times as fast.", ratio);
            check(ratio >= LEAST_RATIO, "that is less than %.0f times", LEAST_RATIO);
        }
    }

    private Timing ringfort(Site site, BulkTable table) throws IOException {
        List<Node> nodes = new ArrayList<>();
        for (int number = 1; number <= 4; number++) {
            nodes.add(site.node("node-" + number, number, "2Gi", "--stream-throughput", "0"));
        }
        var old = new Replicas(nodes.subList(0, 3));
        Admin first = nodes.getFirst().admin();
        old.start(3);
        try (Client client = nodes.getFirst().connect()) {
            load(client, table, () -> true);
        }
        old.flush();
        first.repair();
        Replicas.settle("repair has not covered the data", () -> old.unrepairedBytes() == 0);
        old.nodes().forEach(node -> node.admin().awaitRest());
        long before = first.stats(BulkTable.NAME).bytesOnDisk();

        nodes.getLast().launch();
        first.await("a fourth member", ring -> ring.members().size() == 4);
        var watch = Stopwatch.start();
        first.awaitMembers(4);
        double streaming = watch.seconds();
        old.nodes().forEach(node -> node.admin().awaitMembers(4));
        old.nodes().forEach(node -> node.admin().cleanUp());
        var timing = new Timing(streaming, watch.seconds() - streaming);

        report(
                "Ringfort",
                timing,
                before,
                nodes.stream()
                        .map(node -> node.admin().stats(BulkTable.NAME).bytesOnDisk())
                        .toList());
        try (Client client = nodes.getLast().connect()) {
            table.read(client, READS);
        }
        return timing;
    }

    private Timing cassandra(Site site, BulkTable table) throws IOException {
        List<CassandraNode> old = new ArrayList<>();
        for (int number = 1; number <= 3; number++) {
            old.add(CassandraNode.start(site, number, List.of()));
        }
        try (Client client = old.getFirst().connect()) {
            load(client, table, () -> CassandraNode.agreeOnSchema(old));
        }
        old.forEach(CassandraNode::flush);
        Replicas.settle(
                "Cassandra's compactions have not come to rest",
                () -> old.stream().allMatch(CassandraNode::isAtRest));
        long before = old.getFirst().bytesOnDisk();

        CassandraNode added = CassandraNode.start(site, 4, List.of());
        Replicas.settle(
                "Cassandra's fourth node is not in the ring",
                () -> old.stream().allMatch(node -> node.tokensInRing() == 64));
        var watch = Stopwatch.start();
        old.stream()
                .map(node -> CompletableFuture.runAsync(node::cleanUp, Thread.ofPlatform()::start))
                .toList()
                .forEach(CompletableFuture::join);
        var timing = new Timing(added.secondsOfStreaming(), watch.seconds());

        report(
                "Cassandra",
                timing,
                before,
                Stream.concat(old.stream(), Stream.of(added))
                        .map(CassandraNode::bytesOnDisk)
                        .toList());
        return timing;
    }

    private static BulkTable table(long seed) {
        return new BulkTable(new Values(seed, 0), ROW_BYTES, new SplittableRandom(seed), Instant.now(), Duration.ZERO);
    }

    private void load(Client client, BulkTable table, BooleanSupplier schemaHasSpread) {
        client.createKeyspace(3);
        table.create(client, Strategy.UNIFIED);
        Replicas.settle("the schema has not spread", schemaHasSpread);
        table.growTo(client, (int) (mebibytes * MEBIBYTE / ROW_BYTES));
    }

    private void report(String name, Timing timing, long before, List<Long> after) {
        say(
                "%s: %.1f s of streaming and %.1f s of cleanup. From %d MiB a node to %s.",
                name,
                timing.streaming(),
                timing.cleanup(),
                before / MEBIBYTE,
                after.stream().map(bytes -> bytes / MEBIBYTE).toList());
        check(after.stream().allMatch(bytes -> bytes < MOST_LEFT * before), "%s has kept what moved away", name);
    }
}
