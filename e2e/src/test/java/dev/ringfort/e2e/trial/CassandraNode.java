package dev.ringfort.e2e.trial;

import dev.ringfort.e2e.wire.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** A Cassandra process of a cluster that is only there to be compared with. It is managed through JMX, as nodetool does. */
record CassandraNode(InetAddress address, Node process) {
    private static final String STORAGE = "org.apache.cassandra.db:type=StorageService";
    private static final String TEXTS = String[].class.getName();

    private interface Call {
        Object make(MBeanServerConnection server) throws JMException, IOException;
    }

    /** Returns once it serves. Numbers after 1 join the first. */
    static CassandraNode start(Site site, int number, List<String> options) throws IOException {
        Node process = site.cassandra(number, options);
        process.launch();
        process.awaitUp(Duration.ofMinutes(15));
        return new CassandraNode(site.address(number), process);
    }

    /** The options of the JVM that override entries of cassandra.yaml, each given as {@code name=value}. */
    static List<String> settings(String... entries) {
        return Stream.concat(
                        Stream.of("-Dcassandra.config.allow_system_properties=true"),
                        Stream.of(entries).map("-Dcassandra.settings."::concat))
                .toList();
    }

    static boolean agreeOnSchema(List<CassandraNode> cluster) {
        return cluster.stream()
                        .map(node -> node.attribute(STORAGE, "SchemaVersion"))
                        .distinct()
                        .count()
                == 1;
    }

    Client connect() {
        return new Client(new Wire(address));
    }

    void flush() {
        var _ = ask(server -> server.invoke(
                new ObjectName(STORAGE),
                "forceKeyspaceFlush",
                new Object[] {Client.KEYSPACE, new String[0]},
                new String[] {String.class.getName(), TEXTS}));
    }

    /** With every compaction thread. */
    void cleanUp() {
        var _ = ask(server -> server.invoke(
                new ObjectName(STORAGE),
                "forceKeyspaceCleanup",
                new Object[] {0, Client.KEYSPACE, new String[0]},
                new String[] {"int", String.class.getName(), TEXTS}));
    }

    boolean isAtRest() {
        return attribute("org.apache.cassandra.metrics:type=Compaction,name=PendingTasks", "Value")
                        .equals(0)
                && attribute("org.apache.cassandra.db:type=CompactionManager", "Compactions")
                        .equals(List.of());
    }

    int tokensInRing() {
        return attribute(STORAGE, "JoiningNodes").equals(List.of())
                ? ((Map<?, ?>) attribute(STORAGE, "TokenToEndpointMap")).size()
                : 0;
    }

    long bytesOnDisk() {
        return (Long) attribute(
                "org.apache.cassandra.metrics:type=Table,keyspace=%s,scope=%s,name=LiveDiskSpaceUsed"
                        .formatted(Client.KEYSPACE, BulkTable.NAME),
                "Count");
    }

    /** By its log, which leaves out its start and its fixed waits. */
    double secondsOfStreaming() {
        return Duration.between(logged("Executing streaming plan for Bootstrap"), logged("All sessions completed"))
                        .toMillis()
                / 1e3;
    }

    private LocalDateTime logged(String words) {
        return process.output().stream()
                .filter(line -> line.contains(words))
                .map(line -> LocalDateTime.parse(line.substring(0, line.indexOf(' '))))
                .findFirst()
                .orElseThrow(() -> new Violation("Cassandra has not logged '%s'", words));
    }

    private Object attribute(String bean, String name) {
        return ask(server -> server.getAttribute(new ObjectName(bean), name));
    }

    @SuppressWarnings("BanJNDI") // The server is a process that this trial has started, on loopback.
    private Object ask(Call call) {
        try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(
                "service:jmx:rmi:///jndi/rmi://%s:7199/jmxrmi".formatted(address.getHostAddress())))) {
            return call.make(connector.getMBeanServerConnection());
        } catch (JMException | IOException failure) {
            throw new Violation("Cassandra at %s does not answer: %s", address.getHostAddress(), failure);
        }
    }
}
