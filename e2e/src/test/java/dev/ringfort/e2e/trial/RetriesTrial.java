package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.internal.core.session.DefaultSession;
import dev.ringfort.admin.Account;
import dev.ringfort.admin.ClientSecurity;
import dev.ringfort.admin.Ports;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Clients that retry until they are acknowledged, while nodes are killed and connections cut: with keys, and then without. */
@Command(
        name = "retries",
        description = "Retries increments and appends under faults: with idempotency keys each counts once.")
final class RetriesTrial extends Trial {
    private static final int PARTITIONS = 100;
    private static final int CLIENTS = 48;
    private static final int KILLS = 5;
    private static final double SECONDS_BETWEEN_CUTS = 0.5;
    private static final int SECONDS_TO_FINISH = 900;

    @Option(names = "--writes", description = "How many increments, and as many appends.")
    private int writes = 10_000;

    private record Tally(long total, int elements, int distinct) {}

    @Override
    void checkOptions() {
        require(writes >= 1000, "--writes must be 1000 or more");
    }

    @Override
    void run(Site site, SplittableRandom random) throws IOException {
        Replicas all = Replicas.three(site, "512Mi");
        all.start(3);
        try (CqlSession session = connect(site)) {
            session.execute(
                    "CREATE KEYSPACE trial WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}");
            say(
                    "| Keys | Total | Elements | Different ones | Retries | Kills | Cuts | Seconds |%n|---|---|---|---|---|---|---|---|");
            Tally keyed = new Round(session, true).run(all, random);
            check(
                    keyed.equals(new Tally(writes, writes, writes)),
                    "with keys, %d writes of each kind came to %s",
                    writes,
                    keyed);
            Tally plain = new Round(session, false).run(all, random);
            check(
                    plain.total() >= writes && plain.distinct() == writes,
                    "without keys, acknowledged writes are lost: %s",
                    plain);
            check(
                    plain.total() > writes && plain.elements() > writes,
                    "without keys nothing counted twice, so the faults did not bite");
        }
    }

    private CqlSession connect(Site site) throws IOException {
        CqlSessionBuilder builder = CqlSession.builder();
        if (usesTls()) {
            ClientSecurity security = site.superuser();
            Account account = Objects.requireNonNull(security.account());
            builder.withSslContext(security.tls()).withAuthCredentials(account.username(), account.password());
        }
        return builder.addContactPoint(new InetSocketAddress(site.address(1), Ports.CQL))
                .withLocalDatacenter("datacenter1")
                .withConfigLoader(DriverConfigLoader.programmaticBuilder()
                        .withString(DefaultDriverOption.REQUEST_CONSISTENCY, "QUORUM")
                        .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofSeconds(15))
                        .withString(DefaultDriverOption.RECONNECTION_POLICY_CLASS, "ConstantReconnectionPolicy")
                        .withDuration(DefaultDriverOption.RECONNECTION_BASE_DELAY, Duration.ofMillis(200))
                        .withBoolean(DefaultDriverOption.TIMESTAMP_GENERATOR_FORCE_JAVA_CLOCK, true)
                        .build())
                .build();
    }

    /** Its clients have threads of their own. Increments name their key in CQL, and appends in the custom payload. */
    private final class Round {
        private final CqlSession session;
        private final boolean keyed;
        private final String counters;
        private final String lists;
        private final AtomicInteger begun = new AtomicInteger();
        private final AtomicInteger retries = new AtomicInteger();

        Round(CqlSession session, boolean keyed) {
            this.session = session;
            this.keyed = keyed;
            counters = "trial.counters_" + keyed;
            lists = "trial.lists_" + keyed;
            session.execute("CREATE TABLE " + counters + " (k int PRIMARY KEY, n counter)");
            session.execute("CREATE TABLE " + lists + " (k int PRIMARY KEY, l list<int>)");
        }

        Tally run(Replicas all, SplittableRandom random) {
            PreparedStatement increment = session.prepare(
                    "UPDATE " + counters + (keyed ? " USING IDEMPOTENCY KEY ?" : "") + " SET n = n + 1 WHERE k = ?");
            PreparedStatement append = session.prepare("UPDATE " + lists + " SET l = l + ? WHERE k = ?");
            var watch = Stopwatch.start();
            CompletableFuture<Void> done = CompletableFuture.allOf(IntStream.range(0, CLIENTS)
                    .mapToObj(
                            _ -> CompletableFuture.runAsync(() -> write(increment, append), Thread::startVirtualThread))
                    .toArray(CompletableFuture<?>[]::new));
            int kills = 0;
            int cuts = 0;
            Node last = all.nodes().getFirst();
            while (!done.isDone()) {
                if (watch.seconds() > SECONDS_TO_FINISH) {
                    throw new Violation("the clients have not finished in %d s", SECONDS_TO_FINISH);
                }
                Stopwatch.pause(random.nextDouble(2 * SECONDS_BETWEEN_CUTS));
                cuts += cut(random) ? 1 : 0;
                if (begun.get() > (long) writes * (kills + 1) / (KILLS + 1) && kills < KILLS && last.isUp()) {
                    last = all.nodes().get(random.nextInt(all.nodes().size()));
                    last.kill();
                    last.launch();
                    kills++;
                }
            }
            done.join();
            double seconds = watch.seconds();
            last.awaitUp();
            all.nodes().forEach(node -> node.admin().awaitMembers(3));
            Tally tally = count();
            say(
                    "| %s | %,d | %,d | %,d | %,d | %d | %d | %.0f |",
                    keyed ? "Yes" : "No",
                    tally.total(),
                    tally.elements(),
                    tally.distinct(),
                    retries.get(),
                    kills,
                    cuts,
                    seconds);
            check(kills > 0 && cuts > 0, "the clients finished before the faults began");
            return tally;
        }

        private void write(PreparedStatement increment, PreparedStatement append) {
            for (int number = begun.getAndIncrement(); number < writes; number = begun.getAndIncrement()) {
                String key = "write " + number;
                int partition = number % PARTITIONS;
                insist(keyed ? increment.bind(key, partition) : increment.bind(partition));
                insist(append.bind(List.of(number), partition)
                        .setCustomPayload(
                                keyed ? Map.of("idempotency-key", StandardCharsets.UTF_8.encode(key)) : Map.of()));
            }
        }

        private void insist(Statement<?> statement) {
            while (true) {
                try {
                    session.execute(statement);
                    return;
                } catch (QueryValidationException wrong) {
                    throw new Violation("a write was refused: %s", wrong.getMessage());
                } catch (DriverException unknown) {
                    retries.incrementAndGet();
                    Stopwatch.pause(0.05);
                }
            }
        }

        /** Closes the connection to one node, with whatever is in flight on it. */
        private boolean cut(SplittableRandom random) {
            var nodes = List.copyOf(session.getMetadata().getNodes().values());
            var channel = ((DefaultSession) session).getChannel(nodes.get(random.nextInt(nodes.size())), "");
            if (channel != null) {
                var _ = channel.forceClose();
            }
            return channel != null;
        }

        private Tally count() {
            if (!Replicas.await(
                    Stopwatch.start(),
                    60,
                    () -> session.getMetadata().getNodes().values().stream()
                            .allMatch(node -> ((DefaultSession) session).getChannel(node, "") != null))) {
                throw new Violation("the driver has not reconnected");
            }
            long total = session.execute("SELECT n FROM " + counters).all().stream()
                    .mapToLong(row -> row.getLong(0))
                    .sum();
            List<Integer> elements = session.execute("SELECT l FROM " + lists).all().stream()
                    .flatMap(row -> Objects.requireNonNull(row.getList(0, Integer.class)).stream())
                    .toList();
            return new Tally(total, elements.size(), Set.copyOf(elements).size());
        }
    }
}
