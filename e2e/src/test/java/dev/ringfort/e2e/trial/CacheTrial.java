package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What a repeated aggregate costs three nodes, strong and with affinity by query, and how often they work it out. */
@Command(name = "cache", description = "Measures a repeated aggregate with and without the results cache.")
final class CacheTrial extends Trial {
    private static final int ROWS = 10_000;

    private static final int STALENESS_SECONDS = 5;
    private static final String SUM = "SELECT sum(v) FROM " + Client.KEYSPACE + ".t WHERE p = 0";
    private static final String BY_QUERY = " USING QUERY CONSISTENCY 'affinitizedweakconsistency'";

    @Option(
            names = "--seconds",
            description = "Of one round. Each kind of read has one to warm up, and one that counts.")
    private double seconds = 18;

    @Option(names = "--in-flight", description = "Requests that are sent to each node at a time.")
    private int inFlight = 16;

    private record Cost(long reads, double cpuSeconds, long computed) {
        double microsEach() {
            return 1e6 * cpuSeconds / (double) reads;
        }
    }

    @Override
    void checkOptions() {
        require(seconds > 0 && inFlight > 0, "--seconds and --in-flight must be more than 0");
    }

    @Override
    void run(Site site, SplittableRandom random) throws IOException {
        List<Node> nodes = new ArrayList<>();
        for (int number = 1; number <= 3; number++) {
            nodes.add(site.node("node-" + number, number, "1Gi"));
            nodes.getLast().launch();
            nodes.getLast().awaitUp();
        }
        List<Client> clients = nodes.stream().map(Node::connect).toList();
        try {
            fill(clients.getFirst());
            Cost strong = settled(SUM, nodes, clients);
            Cost weak = settled(SUM + BY_QUERY, nodes, clients);
            say("Strong: %,d reads, %,.1f µs of CPU each.", strong.reads(), strong.microsEach());
            say(
                    "With affinity by query: %,d reads, %,.1f µs of CPU each, which is %.0f times less.",
                    weak.reads(), weak.microsEach(), strong.microsEach() / weak.microsEach());
            say(
                    "The nodes worked it out %d times in %.0f s, with a max_staleness of %d s.",
                    weak.computed(), seconds, STALENESS_SECONDS);
            check(weak.computed() <= seconds / STALENESS_SECONDS + 1, "it was worked out more than once in a period");
        } finally {
            clients.forEach(Client::close);
        }
    }

    private static void fill(Client client) {
        client.createKeyspace(3);
        client.execute("CREATE TABLE " + Client.KEYSPACE + ".t (p int, c int, v int, PRIMARY KEY (p, c))");
        client.execute("ALTER WORKLOAD GROUP default WITH max_staleness = " + STALENESS_SECONDS + "s");
        String insert = "INSERT INTO " + Client.KEYSPACE + ".t (p, c, v) VALUES (0, ?, 1)";
        IntStream.range(0, ROWS)
                .forEach(row -> client.send(Request.write(insert, 1, number(row)), reply -> reply.orViolation(insert)));
        client.drain();
    }

    private Cost settled(String cql, List<Node> nodes, List<Client> clients) {
        var _ = round(cql, nodes, clients);
        return round(cql, nodes, clients);
    }

    private Cost round(String cql, List<Node> nodes, List<Client> clients) {
        double cpuBefore = nodes.stream().mapToDouble(Node::cpuSeconds).sum();
        long missesBefore = misses(nodes);
        long reads = 0;
        for (var watch = Stopwatch.start(); watch.seconds() < seconds; reads += (long) inFlight * clients.size()) {
            for (Client client : clients) {
                for (int i = 0; i < inFlight; i++) {
                    client.send(
                            Request.read(cql, DefaultConsistencyLevel.LOCAL_QUORUM),
                            reply -> requireSum(reply.orViolation(cql)));
                }
            }
            clients.forEach(Client::drain);
        }
        return new Cost(
                reads, nodes.stream().mapToDouble(Node::cpuSeconds).sum() - cpuBefore, misses(nodes) - missesBefore);
    }

    private static void requireSum(Reply.Done answer) {
        if (!answer.rows().equals(List.of(List.of(number(ROWS))))) {
            throw new Violation("the sum is not %d", ROWS);
        }
    }

    private static long misses(List<Node> nodes) {
        return nodes.stream()
                .mapToLong(node -> (long) node.admin().metric("ringfort_results_cache_misses_total"))
                .sum();
    }

    private static ByteBuffer number(int value) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(0, value);
    }
}
