package dev.ringfort.server.node;

import dev.ringfort.cluster.node.NodeSettings;
import java.net.InetAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Server} is told at its start.
 *
 * @param name starts the names of its threads
 * @param instance what the admin API says that this process was started as
 * @param listen the address of every port, and the one that other nodes and clients are told of
 * @param alsoLoopback whether every port is opened on 127.0.0.1 too
 * @param requestLoops how many threads run requests
 * @param slowQuery a statement that takes this long is logged; zero for none
 * @param awaitsRestore whether clients are refused while the cluster has neither tables nor a restored backup
 */
public record ServerSettings(
        String name,
        @Nullable String instance,
        InetAddress listen,
        boolean alsoLoopback,
        int requestLoops,
        Duration slowQuery,
        boolean awaitsRestore,
        Security security,
        NodeSettings node) {
    public static final Duration DEFAULT_SLOW_QUERY = Duration.ofMillis(500);
}
