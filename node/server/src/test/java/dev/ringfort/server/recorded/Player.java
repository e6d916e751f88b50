package dev.ringfort.server.recorded;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import com.datastax.oss.driver.api.core.servererrors.CoordinatorException;
import dev.ringfort.admin.Ports;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Sends a script's commands to one server, in a fresh keyspace {@code ks}, and spells the answers. For one thread. */
final class Player implements AutoCloseable {
    private static final int WHOLE = 5000;
    private static final int MOST_ROWS = 100_000;

    private final CqlSession session;

    /**
     * Time stands still until a script moves it, so a TTL is read back as it was written. It starts ahead of the
     * server's own clock, which must not expire anything first.
     */
    private int now = Math.toIntExact(Instant.now().plus(Duration.ofDays(1)).getEpochSecond());

    /** Fails if the server has a keyspace {@code ks} already, since it is dropped at the end. */
    Player(InetAddress server) {
        session = CqlSession.builder()
                .addContactPoint(new InetSocketAddress(server, Ports.CQL))
                .withConfigLoader(configuration())
                .build();
        try {
            session.execute("CREATE KEYSPACE ks WITH replication = "
                    + "{'class': 'NetworkTopologyStrategy', 'replication_factor': 1}");
            session.execute("USE ks");
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** Flushes and compactions change no answer, and are left to the caller. */
    List<String> play(String command) {
        if (command.startsWith("> ")) {
            return answerEveryWay(command.substring(2));
        }
        if (!List.of("@ flush", "@ compact").contains(command)) {
            now += Integer.parseInt(command.substring(2));
        }
        return List.of();
    }

    @Override
    public void close() {
        try (session) {
            session.execute("DROP KEYSPACE IF EXISTS ks");
        }
    }

    /** A query is also sent prepared and in small pages; an answer that then differs is appended to the plain one. */
    private List<String> answerEveryWay(String cql) {
        Supplier<Statement<?>> plain = () -> SimpleStatement.newInstance(cql);
        List<String> first = answer(plain, WHOLE);
        if (first.isEmpty() || first.getFirst().startsWith("!") || !cql.regionMatches(true, 0, "SELECT", 0, 6)) {
            return first;
        }
        Supplier<Statement<?>> prepared = () -> session.prepare(cql).bind();
        Map<String, List<String>> others = new LinkedHashMap<>();
        others.put("prepared", answer(prepared, WHOLE));
        others.put("in pages of 1", answer(prepared, 1));
        others.put("in pages of 3", answer(plain, 3));
        List<String> lines = new ArrayList<>(first);
        others.forEach((way, other) -> {
            if (!other.equals(first)) {
                lines.add("DIFFERS " + way + ":");
                lines.addAll(other);
            }
        });
        return lines;
    }

    private List<String> answer(Supplier<Statement<?>> statement, int pageSize) {
        try {
            ResultSet result =
                    session.execute(statement.get().setPageSize(pageSize).setNowInSeconds(now));
            List<String> lines = new ArrayList<>();
            for (Row row : result) {
                lines.add(Shown.row(row));
                assertThat(lines.size()).as("rows, before paging ends").isLessThan(MOST_ROWS);
            }
            if (result.getColumnDefinitions().size() > 0) {
                lines.addFirst(Shown.header(result.getColumnDefinitions()));
            }
            return lines;
        } catch (CoordinatorException refusal) {
            return List.of("! " + errorClass(refusal));
        }
    }

    private static String errorClass(CoordinatorException refusal) {
        String name = refusal.getClass().getSimpleName().replace("Exception", "");
        return switch (name) {
            case "SyntaxError" -> "Syntax";
            case "InvalidQuery" -> "Invalid";
            case "InvalidConfigurationInQuery" -> "Config";
            default -> name;
        };
    }

    private static DriverConfigLoader configuration() {
        Duration patience = Duration.ofSeconds(90);
        return DriverConfigLoader.programmaticBuilder()
                .withString(DefaultDriverOption.PROTOCOL_VERSION, "V5")
                .withString(DefaultDriverOption.LOAD_BALANCING_POLICY_CLASS, "DcInferringLoadBalancingPolicy")
                .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, patience)
                .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, patience)
                .withDuration(DefaultDriverOption.CONNECTION_SET_KEYSPACE_TIMEOUT, patience)
                .withDuration(DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT, patience)
                .withDuration(DefaultDriverOption.CONTROL_CONNECTION_AGREEMENT_TIMEOUT, Duration.ZERO)
                .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
                .withBoolean(DefaultDriverOption.REQUEST_WARN_IF_SET_KEYSPACE, false)
                .withBoolean(DefaultDriverOption.REQUEST_LOG_WARNINGS, false)
                .withBoolean(DefaultDriverOption.TIMESTAMP_GENERATOR_FORCE_JAVA_CLOCK, true)
                .withInt(DefaultDriverOption.NETTY_IO_SIZE, 1)
                .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                .build();
    }
}
