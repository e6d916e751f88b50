package dev.ringfort.server.dev;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.server.node.Security;
import dev.ringfort.server.node.TestServers;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Collections;

/** Nodes in this process, and a real driver that asks them at QUORUM. The keyspace {@code ks} is on all of them. */
record DrivenCluster(LocalCluster nodes, CqlSession session) implements AutoCloseable {
    static DrivenCluster start(Path folder, int size, String firstAddress) {
        InetAddress first = InetAddress.ofLiteral(firstAddress);
        var layout = new Layout(Collections.nCopies(size, new Location("dc", "rack")));
        LocalCluster nodes = LocalCluster.start(folder, layout, first, TestServers.STORAGE_MEMORY, Security.NONE);
        assertThat(nodes.formed()).succeedsWithin(TestServers.PATIENCE);
        nodes.serve();
        CqlSession session = configure(CqlSession.builder(), first).build();
        session.execute("CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': %d}"
                .formatted(size));
        return new DrivenCluster(nodes, session);
    }

    static CqlSessionBuilder configure(CqlSessionBuilder builder, InetAddress first) {
        return builder.addContactPoint(new InetSocketAddress(first, 9042))
                .withLocalDatacenter("dc")
                .withConfigLoader(DriverConfigLoader.programmaticBuilder()
                        .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, TestServers.PATIENCE)
                        .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, TestServers.PATIENCE)
                        .withString(DefaultDriverOption.REQUEST_CONSISTENCY, "QUORUM")
                        .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
                        .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                        .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                        .build());
    }

    @Override
    public void close() {
        try (nodes) {
            session.close();
        }
    }
}
