package dev.ringfort.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.node.NodeSettings;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Starts whole nodes for tests, and the drivers that talk to them. */
public final class TestServers {
    public static final long STORAGE_MEMORY = 32 << 20;
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    private TestServers() {}

    public static Server start(Path folder, String address, boolean awaitEnrollment, String... seeds) {
        return start(folder, address, Security.NONE, awaitEnrollment, seeds);
    }

    public static Server start(
            Path folder, String address, Security security, boolean awaitEnrollment, String... seeds) {
        return start(folder, address, security, awaitEnrollment, false, seeds);
    }

    private static Server start(
            Path folder,
            String address,
            Security security,
            boolean awaitEnrollment,
            boolean awaitRestore,
            String... seeds) {
        var node = new NodeSettings(
                folder,
                "Test",
                null,
                null,
                List.of(seeds),
                awaitEnrollment,
                null,
                NodeSettings.DEFAULT_STREAM_BYTES_PER_SECOND,
                STORAGE_MEMORY);
        return Server.start(new ServerSettings(
                address,
                "at " + address,
                InetAddress.ofLiteral(address),
                false,
                1,
                ServerSettings.DEFAULT_SLOW_QUERY,
                awaitRestore,
                security,
                node));
    }

    public static Server serving(Path folder, String address, String... seeds) {
        return serving(folder, address, Security.NONE, seeds);
    }

    public static Server serving(Path folder, String address, Security security, String... seeds) {
        return serving(start(folder, address, security, false, seeds));
    }

    public static Server awaitingRestore(Path folder, String address) {
        return serving(start(folder, address, Security.NONE, false, true));
    }

    private static Server serving(Server server) {
        assertThat(server.joined()).succeedsWithin(PATIENCE);
        server.serve();
        return server;
    }
}
