package dev.ringfort.e2e.trial;

import dev.ringfort.admin.Account;
import dev.ringfort.admin.ClientSecurity;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The same load on a plain cluster and on one with TLS and logins, in turns. */
@Command(name = "tls", description = "Measures the CPU that TLS and logins add to a request.")
final class TlsTrial extends Trial {
    private static final int ROWS = 20_000;

    @Option(names = "--nodes", description = "In each cluster, and the replication factor.")
    private int nodes = 1;

    @Option(names = "--row-bytes", description = "The size of a value.")
    private int rowBytes = 100;

    @Option(names = "--requests", description = "The writes, and the reads, of one round.")
    private int requests = 200_000;

    @Option(names = "--rounds", description = "Their median counts. One more comes first, to warm up.")
    private int rounds = 5;

    /** The nodes' CPU time for one request, in microseconds. */
    private record Costs(double write, double read) {}

    private record Side(List<Node> nodes, Client client, BulkTable table) {
        Costs measure(int requests) {
            return new Costs(
                    cpu(() -> table.overwrite(client, requests, 1)) / requests,
                    cpu(() -> table.read(client, requests)) / requests);
        }

        private double cpu(Runnable work) {
            double start = nodes.stream().mapToDouble(Node::cpuSeconds).sum();
            work.run();
            return (nodes.stream().mapToDouble(Node::cpuSeconds).sum() - start) * 1e6;
        }
    }

    @Override
    void checkOptions() {
        require(!usesTls(), "this trial runs both with and without --tls");
        require(nodes >= 1 && nodes <= 3, "--nodes must be from 1 to 3");
        require(rowBytes >= Values.LEAST_BYTES && rowBytes <= 100_000, "--row-bytes must be from 32 to 100000");
        require(requests > 0 && rounds > 0, "--requests and --rounds must be 1 or more");
    }

    @Override
    void run(Site site, SplittableRandom random) throws IOException {
        var security = new ClientSecurity(site.superuser().tls(), new Account("loader", Account.randomPassword()));
        Side plain = side(start(site, 1), ClientSecurity.NONE, random);
        List<Node> guarded = start(site, 11, "--credentials", site.credentials().toString());
        // No superuser carries the load, since its permissions are not looked up.
        try (Client admin = guarded.getFirst().connect(site.superuser())) {
            admin.execute(
                    "CREATE USER loader WITH PASSWORD '" + security.account().password() + "'");
            admin.execute("GRANT ALL ON ALL KEYSPACES TO loader");
        }
        Side secure = side(guarded, security, random);

        List<Costs> without = new ArrayList<>();
        List<Costs> with = new ArrayList<>();
        for (int round = 0; round <= rounds; round++) {
            without.add(plain.measure(requests));
            with.add(secure.measure(requests));
        }
        compare("write", without, with, Costs::write);
        compare("read", without, with, Costs::read);
        plain.client().close();
        secure.client().close();
    }

    private List<Node> start(Site site, int first, String... options) throws IOException {
        List<Node> cluster = new ArrayList<>();
        for (int number = first; number < first + nodes; number++) {
            cluster.add(site.node("node-" + number, number, first, "1Gi", options));
            cluster.getLast().launch();
            cluster.getLast().awaitUp();
        }
        return cluster;
    }

    private Side side(List<Node> cluster, ClientSecurity security, SplittableRandom random) {
        Client client = cluster.getFirst().connect(security);
        client.createKeyspace(nodes);
        var table = new BulkTable(new Values(random.nextLong(), 0), rowBytes, random, Instant.now(), Duration.ZERO);
        table.create(client, Strategy.SIZE_TIERED);
        table.growTo(client, ROWS);
        return new Side(cluster, client, table);
    }

    private static void compare(String request, List<Costs> without, List<Costs> with, ToDoubleFunction<Costs> cost) {
        double plain = median(without, cost);
        double secure = median(with, cost);
        say(
                "CPU per %s: %.1f us plain, and %.1f us with TLS and a login; a factor of %.2f.",
                request, plain, secure, secure / plain);
    }

    private static double median(List<Costs> rounds, ToDoubleFunction<Costs> cost) {
        double[] sorted = rounds.stream().skip(1).mapToDouble(cost).sorted().toArray();
        return sorted[sorted.length / 2];
    }
}
