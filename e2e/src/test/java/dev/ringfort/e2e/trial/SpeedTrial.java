package dev.ringfort.e2e.trial;

import dev.ringfort.e2e.load.Generator;
import dev.ringfort.e2e.load.Shape;
import dev.ringfort.e2e.load.Tables;
import dev.ringfort.e2e.load.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The same workloads on Cassandra and then on Ringfort. Only a wrong answer fails it, since speed depends on the machine. */
@Command(name = "speed", description = "Measures throughput and latency beside Cassandra.")
final class SpeedTrial extends Trial {

    @Option(names = "--nodes", description = "Of each database, and the replication factor.")
    private int nodes = 1;

    @Option(names = "--rows", description = "In each of the two tables.")
    private int rows = 1_000_000;

    @Option(names = "--shape", description = "The tables' columns: ${COMPLETION-CANDIDATES}.")
    private Shape shape = Shape.SMALL;

    @Option(names = "--only", split = ",", paramLabel = "WORKLOAD", description = "Any of ${COMPLETION-CANDIDATES}.")
    private EnumSet<Workload> workloads = EnumSet.complementOf(EnumSet.of(Workload.FIND));

    @Option(names = "--lookup", description = "What the table of single rows has for FIND: ${COMPLETION-CANDIDATES}.")
    private Tables.Lookup lookup = Tables.Lookup.NONE;

    @Option(
            names = "--flushed",
            description = "Have Ringfort flush the rows before they are measured. It needs --alone.")
    private boolean flushed;

    @Option(names = "--seconds", description = "Of one round.")
    private double seconds = 10;

    @Option(names = "--memory", description = "For each Ringfort node. Each of Cassandra's has a heap of 4 GiB.")
    private String memory = "4Gi";

    @Option(names = "--durable", description = "Have Cassandra sync each write before it answers, as Ringfort does.")
    private boolean durable;

    @Option(names = "--alone", description = "Leave Cassandra out.")
    private boolean alone;

    @Override
    void checkOptions() {
        require(!usesTls(), "this trial runs without --tls; the trial tls measures that");
        require(nodes >= 1 && nodes <= 3, "--nodes must be from 1 to 3");
        require(rows > 0 && rows % Tables.PARTITION_ROWS == 0, "--rows must be a multiple of 100");
        require(lookup != Tables.Lookup.NONE || !workloads.contains(Workload.FIND), "FIND needs --lookup");
        require(alone || !flushed, "--flushed needs --alone");
        require(seconds > 0, "--seconds must be more than 0");
    }

    @Override
    void run(Site site, SplittableRandom random) throws IOException {
        var tables = new Tables(Client.KEYSPACE, shape, rows, lookup, random.nextLong());
        Speed theirs = alone ? null : measure("Cassandra", cassandra(site, tables), tables, random, null);
        site.clear();
        Speed ours = measure("Ringfort", ringfort(site, tables), tables, random, theirs);
        if (theirs != null) {
            say("%n%s", ours.beside(theirs));
        }
        if (theirs != null && workloads.contains(Workload.MIXED)) {
            say(
                    "p99 at half of Cassandra's mixed throughput: Ringfort %.1f ms, Cassandra %.1f ms",
                    ours.p99(), theirs.p99());
        }
    }

    private List<Node> cassandra(Site site, Tables tables) throws IOException {
        List<String> options = new ArrayList<>(
                List.of("-Xms4g", "-Xmx4g", "-XX:-UseParallelGC", "-XX:+UseG1GC", "-XX:MaxGCPauseMillis=300"));
        options.addAll(CassandraNode.settings("paxos_variant=v2"));
        if (durable) {
            // A write keeps its threads until the sync, and one sync should be able to cover all that are in flight.
            options.addAll(CassandraNode.settings(
                    "commitlog_sync=batch",
                    "commitlog_sync_period=0ms",
                    "concurrent_writes=256",
                    "native_transport_max_threads=256"));
        }
        List<CassandraNode> cluster = new ArrayList<>();
        for (int number = 1; number <= nodes; number++) {
            cluster.add(CassandraNode.start(site, number, options));
        }
        try (Client client = cluster.getFirst().connect()) {
            create(client, tables, " WITH compaction = {'class': 'UnifiedCompactionStrategy'}");
        }
        Replicas.settle("the schema has not spread", () -> CassandraNode.agreeOnSchema(cluster));
        return cluster.stream().map(CassandraNode::process).toList();
    }

    private List<Node> ringfort(Site site, Tables tables) throws IOException {
        List<Node> cluster = new ArrayList<>();
        var watch = Stopwatch.start();
        for (int number = 1; number <= nodes; number++) {
            cluster.add(site.node("node-" + number, number, memory));
            cluster.getLast().launch();
            cluster.getLast().awaitUp();
        }
        say("Ringfort serves %.1f s after its launch.", watch.seconds());
        try (Client client = cluster.getFirst().connect()) {
            create(client, tables, "");
        }
        return cluster;
    }

    private void create(Client client, Tables tables, String options) {
        client.createKeyspace(nodes);
        tables.definitions().forEach(definition -> client.execute(definition + options));
        tables.lookupDefinitions().forEach(client::execute);
    }

    /** Latency is taken at half of the mixed throughput of {@code pacemaker}, or else of these servers. */
    private Speed measure(
            String database, List<Node> servers, Tables tables, SplittableRandom random, @Nullable Speed pacemaker)
            throws IOException {
        try (var generator = new Generator(servers.stream().map(Node::address).toList(), tables, random)) {
            Meter.right(generator.load(tables.earlier()));
            Meter.right(generator.load(tables));
            if (flushed) {
                servers.forEach(server -> server.admin().flush());
            }
            var meter = new Meter(servers, generator, seconds);
            Map<Workload, Speed.Throughput> measured = new EnumMap<>(Workload.class);
            for (Workload workload : workloads) {
                Speed.Throughput figures = meter.throughput(workload);
                measured.put(workload, figures);
                say(
                        "%s, %s: %,.0f per CPU second, %,.0f per second.",
                        database, workload, figures.perCpuSecond(), figures.perSecond());
            }
            Speed.Throughput mixed = (pacemaker == null ? measured : pacemaker.throughput()).get(Workload.MIXED);
            return new Speed(measured, mixed == null || alone ? Double.NaN : meter.p99At(mixed.perSecond() / 2));
        }
    }
}
