package dev.ringfort.e2e.differential;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.request.Query;
import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.Ports;
import dev.ringfort.admin.TableSelection;
import dev.ringfort.e2e.differential.history.CassandraFaults;
import dev.ringfort.e2e.differential.history.Step;
import dev.ringfort.e2e.wire.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** Cassandra and Ringfort, side by side. Any thread may use them, each in a keyspace of its own. */
final class Servers implements AutoCloseable {
    private static final int JMX_PORT = 7199;

    /** The two answers to one statement. */
    record Answers(Answer cassandra, Answer ringfort) {
        boolean agree() {
            return cassandra.agreesWith(ringfort) || isCrashForRefusal();
        }

        boolean isCrashForRefusal() {
            return cassandra instanceof Answer.Refusal theirs
                    && ringfort instanceof Answer.Refusal ours
                    && CassandraFaults.crashesWhereRefusalIsRight(theirs.code(), ours.code());
        }
    }

    private final Wire cassandra;
    private final JMXConnector cassandraAdmin;
    private final Wire ringfort;
    private final InetSocketAddress ringfortApi;
    private final AdminClient ringfortAdmin = new AdminClient();
    private final AtomicLong keyspaces = new AtomicLong(System.currentTimeMillis());

    /** Ahead of the servers' own clocks, by which a compaction would otherwise expire values early. */
    private final int start =
            Math.toIntExact(Instant.now().plus(Duration.ofDays(1)).getEpochSecond());

    @SuppressWarnings("BanJNDI") // The other end is the Cassandra that this test started.
    Servers(InetAddress cassandraAddress, InetAddress ringfortAddress) throws IOException {
        cassandraAdmin = JMXConnectorFactory.connect(new JMXServiceURL(
                "service:jmx:rmi:///jndi/rmi://%s:%d/jmxrmi".formatted(cassandraAddress.getHostAddress(), JMX_PORT)));
        cassandra = new Wire(cassandraAddress);
        ringfort = new Wire(ringfortAddress);
        ringfortApi = new InetSocketAddress(ringfortAddress, Ports.ADMIN);
    }

    /** One keyspace on both servers, which is dropped when this is closed. */
    final class Keyspace implements AutoCloseable {
        private final String name = "differential_" + keyspaces.incrementAndGet();

        private Keyspace() {
            onBoth("CREATE KEYSPACE " + name + " WITH durable_writes = false"
                    + " AND replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
        }

        /** Nothing for a step that is no statement. */
        Optional<Answers> take(Step step) {
            return Servers.this.take(name, step);
        }

        @Override
        public void close() {
            onBoth("DROP KEYSPACE " + name);
        }
    }

    Keyspace newKeyspace() {
        return new Keyspace();
    }

    private Optional<Answers> take(String keyspace, Step step) {
        try {
            switch (step) {
                case Step.Statement statement -> {
                    return Optional.of(new Answers(
                            new Exchange(
                                            cassandra,
                                            keyspace,
                                            start,
                                            statement,
                                            CassandraFaults.pageSize(statement.pageSize()))
                                    .answer(),
                            new Exchange(ringfort, keyspace, start, statement, statement.pageSize()).answer()));
                }
                case Step.Flush(boolean cassandraToo) -> {
                    ringfortAdmin.flush(ringfortApi, new TableSelection(keyspace, List.of()));
                    if (cassandraToo) {
                        storageService("forceKeyspaceFlush", keyspace, new String[0]);
                    }
                }
                case Step.Compact(boolean cassandraToo) -> {
                    ringfortAdmin.compact(ringfortApi, new TableSelection(keyspace, List.of()));
                    if (cassandraToo) {
                        storageService("forceKeyspaceCompaction", false, keyspace, new String[0]);
                    }
                }
            }
            return Optional.empty();
        } catch (AdminException | IOException | JMException e) {
            throw new IllegalStateException(step + " failed in " + keyspace, e);
        }
    }

    @Override
    public void close() throws IOException {
        cassandra.close();
        ringfort.close();
        ringfortAdmin.close();
        cassandraAdmin.close();
    }

    private void onBoth(String cql) {
        for (Wire wire : List.of(cassandra, ringfort)) {
            Message response = wire.send(new Query(cql));
            if (response.opcode == ProtocolConstants.Opcode.ERROR) {
                throw new IllegalStateException(cql + " failed: " + response);
            }
        }
    }

    private void storageService(String operation, Object... arguments) throws IOException, JMException {
        String[] signature = Stream.of(arguments)
                .map(argument -> argument instanceof Boolean
                        ? "boolean"
                        : argument.getClass().getName())
                .toArray(String[]::new);
        cassandraAdmin
                .getMBeanServerConnection()
                .invoke(new ObjectName("org.apache.cassandra.db:type=StorageService"), operation, arguments, signature);
    }
}
