package dev.ringfort.e2e.trial;

import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.ALL;
import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.LOCAL_QUORUM;
import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.QUORUM;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Two datacenters of three replicas, with a link between them whose delay is switched on and off. */
@Command(
        name = "distance",
        description = "Delays the link between two datacenters: LOCAL_QUORUM does not wait, and a write crosses once.")
final class DistanceTrial extends Trial {
    private static final int NODES_IN_A_DATACENTER = 3;
    private static final int SMALL_ROWS = 1000;
    private static final int SMALL_BYTES = 200;
    private static final int LARGE_ROWS = 1024;
    private static final int LARGE_BYTES = 64 << 10;
    private static final int WARM_UP_REQUESTS = 20_000;
    private static final int LOCAL_PAIRS_IN_A_ROUND = 50;
    private static final int GLOBAL_PAIRS_IN_A_ROUND = 2;
    private static final double MOST_SECONDS_BETWEEN_REQUESTS = 0.02;
    private static final double MOST_SLOWDOWN = 1.2;
    private static final double MOST_CROSSINGS = 1.1;
    private static final int SECONDS_TO_REPAIR = 180;

    @Option(names = "--millis", description = "The round trip between the datacenters.")
    private int millis = 150;

    @Option(names = "--rounds", description = "How often to measure without the delay and then with it.")
    private int rounds = 20;

    /** Milliseconds that requests took. */
    private record Latencies(List<Double> reads, List<Double> writes) {
        Latencies() {
            this(new ArrayList<>(), new ArrayList<>());
        }
    }

    @Override
    void checkOptions() {
        require(millis >= 20 && millis <= 1000, "--millis must be from 20 to 1000");
        require(rounds > 0, "--rounds must be 1 or more");
    }

    @Override
    void run(Site site, SplittableRandom random) throws IOException {
        List<Node> nodes = new ArrayList<>();
        for (int number = 1; number <= 2 * NODES_IN_A_DATACENTER; number++) {
            String datacenter = number <= NODES_IN_A_DATACENTER ? "east" : "west";
            nodes.add(site.node(datacenter + "-" + number, number, "256Mi", "--datacenter", datacenter));
        }
        List<InetAddress> addresses =
                IntStream.rangeClosed(1, nodes.size()).mapToObj(site::address).toList();
        var all = new Replicas(nodes);
        try (var link = new LongLink(
                addresses.subList(0, NODES_IN_A_DATACENTER),
                addresses.subList(NODES_IN_A_DATACENTER, nodes.size()),
                site.address(nodes.size() + 1))) {
            all.start(nodes.size());
            Node coordinator = nodes.get(random.nextInt(nodes.size()));
            say("All six are up, and %s coordinates.", coordinator);
            try (Client client = coordinator.connect()) {
                client.execute("CREATE KEYSPACE " + Client.KEYSPACE
                        + " WITH replication = {'class': 'NetworkTopologyStrategy', 'east': 3, 'west': 3}");
                var survey = new Survey(link, client, random);
                survey.warmUp();
                survey.compareLatencies();
                survey.countCrossings(all);
            }
        }
    }

    private final class Survey {
        private final LongLink link;
        private final Client client;
        private final SplittableRandom random;
        private final Ledger small;
        private final Ledger large;

        Survey(LongLink link, Client client, SplittableRandom random) {
            this.link = link;
            this.client = client;
            this.random = random;
            small = new Ledger("small", SMALL_ROWS, SMALL_BYTES, random.nextLong());
            large = new Ledger("large", LARGE_ROWS, LARGE_BYTES, random.nextLong());
            small.create(client);
            large.create(client);
        }

        void warmUp() {
            for (int i = 0; i < WARM_UP_REQUESTS / 2; i++) {
                small.write(client, ALL, succeeds("a write", ALL), i % SMALL_ROWS);
                small.read(client, LOCAL_QUORUM, succeeds("a read", LOCAL_QUORUM), i % SMALL_ROWS);
            }
            client.drain();
        }

        void compareLatencies() {
            var localNear = new Latencies();
            var localFar = new Latencies();
            var globalNear = new Latencies();
            var globalFar = new Latencies();
            for (int round = 0; round < rounds; round++) {
                measure(Duration.ZERO, localNear, globalNear);
                measure(Duration.ofMillis(millis), localFar, globalFar);
            }
            say(
                    "%n| Milliseconds | Median, no delay | Median, %d ms | Ratio | p99, no delay | p99, %d ms |",
                    millis, millis);
            say("|---|---|---|---|---|---|");
            judgeLocal("LOCAL_QUORUM read", localNear.reads(), localFar.reads());
            judgeLocal("LOCAL_QUORUM write", localNear.writes(), localFar.writes());
            judgeGlobal("QUORUM read", globalNear.reads(), globalFar.reads());
            judgeGlobal("QUORUM write", globalNear.writes(), globalFar.writes());
        }

        /** Counts until repair has covered the writes, so that whatever hints or repair send again is counted too. */
        void countCrossings(Replicas all) {
            link.setRoundTrip(Duration.ofMillis(millis));
            long before = link.crossedBytes();
            for (int key = 0; key < LARGE_ROWS; key++) {
                // Every eighth waits for the far side, which keeps the rest from running far ahead of it.
                DefaultConsistencyLevel level = key % 8 == 7 ? ALL : LOCAL_QUORUM;
                large.write(client, level, succeeds("a large write", level), key);
                client.drain();
            }
            double written = (double) LARGE_ROWS * LARGE_BYTES;
            double atFirst = (link.crossedBytes() - before) / written;
            all.flush();
            boolean repaired = Replicas.await(Stopwatch.start(), SECONDS_TO_REPAIR, () -> all.unrepairedBytes() == 0);
            double inTheEnd = (link.crossedBytes() - before) / written;
            say(
                    "%nFor each byte of %.0f MiB written, %.3f crossed, and %.3f by the time that repair had covered them.",
                    written / MEBIBYTE, atFirst, inTheEnd);
            check(repaired, "repair has not covered the writes in %d s", SECONDS_TO_REPAIR);
            check(inTheEnd >= 1 && inTheEnd <= MOST_CROSSINGS, "a write does not cross once");
            large.checkEveryRow(client, ALL);
        }

        private void measure(Duration roundTrip, Latencies local, Latencies global) {
            link.setRoundTrip(roundTrip);
            measure(LOCAL_QUORUM, LOCAL_PAIRS_IN_A_ROUND, local);
            // These come last, so that nothing is left on the link when its delay changes.
            measure(QUORUM, GLOBAL_PAIRS_IN_A_ROUND, global);
        }

        private void measure(DefaultConsistencyLevel level, int pairs, Latencies into) {
            for (int i = 0; i < pairs; i++) {
                into.reads().add(time(() -> small.read(client, level, succeeds("a read", level), anyKey())));
                into.writes().add(time(() -> small.write(client, level, succeeds("a write", level), anyKey())));
            }
        }

        /** The pauses are random, so that the far side's work on earlier writes does not fall in step with requests. */
        private double time(Runnable request) {
            Stopwatch.pause(random.nextDouble(MOST_SECONDS_BETWEEN_REQUESTS));
            var watch = Stopwatch.start();
            request.run();
            client.drain();
            return watch.seconds() * 1000;
        }

        private int anyKey() {
            return random.nextInt(SMALL_ROWS);
        }
    }

    private void judgeLocal(String request, List<Double> near, List<Double> far) {
        print(request, near, far);
        check(quantile(far, 0.5) <= MOST_SLOWDOWN * quantile(near, 0.5), "the delay slows a %s", request);
        // The median would not show it if only some of them crossed.
        check(quantile(far, 0.95) < quantile(near, 0.95) + millis / 2.0, "the delay slows some of each %s", request);
    }

    private void judgeGlobal(String request, List<Double> near, List<Double> far) {
        print(request, near, far);
        check(quantile(far, 0) >= millis, "a %s was answered in less than the round trip", request);
        check(quantile(far, 0.5) < quantile(near, 0.5) + 1.5 * millis, "a %s takes more than one round trip", request);
    }

    private static void print(String request, List<Double> near, List<Double> far) {
        say(
                "| %s | %.2f | %.2f | %.2f | %.1f | %.1f |",
                request,
                quantile(near, 0.5),
                quantile(far, 0.5),
                quantile(far, 0.5) / quantile(near, 0.5),
                quantile(near, 0.99),
                quantile(far, 0.99));
    }

    private static double quantile(List<Double> samples, double share) {
        return samples.stream().sorted().toList().get((int) (share * samples.size()));
    }

    private static Consumer<Reply> succeeds(String request, DefaultConsistencyLevel level) {
        return reply -> reply.orViolation(request + " at " + level);
    }
}
