package dev.ringfort.server.protocol;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.ringfort.admin.Ports;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.port.Loop;
import dev.ringfort.cql.engine.Engine;
import dev.ringfort.server.login.Logins;
import dev.ringfort.server.protocol.frame.ErrorCode;
import dev.ringfort.server.protocol.frame.Inbound;
import dev.ringfort.server.protocol.message.Results;
import dev.ringfort.server.runtime.Lobby;
import dev.ringfort.server.runtime.NodeRuntime;
import dev.ringfort.server.runtime.Sockets;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves CQL to drivers. Safe on any thread but the node's own loops, which {@link #close} waits for. */
public final class NativeServer implements AutoCloseable {
    public static final int PORT = Ports.CQL;

    private static final Logger LOG = LoggerFactory.getLogger(NativeServer.class);
    private static final String PURPOSE = "CQL clients";
    private static final String NEEDS_TLS =
            "This node needs TLS. Turn it on in the client, and trust the cluster's ca.crt.";
    /** Keeps one busy client from holding up the others on its loop. */
    private static final int READS_PER_TURN = 4;

    private final NodeRuntime runtime;
    private final Cluster cluster;
    private final Logins logins;
    private final Reception.Sessions sessions;
    private final Limits limits;
    private final ClientMemory memory;
    private final Admission admission;
    private final Lobby lobby;
    private final Counters counters;
    private final Results results = new Results();
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Boolean> drained = new CompletableFuture<>();

    private Sockets.@Nullable OpenPort port;
    private volatile boolean closing;

    /**
     * @param memory the budget of {@link ClientMemory}
     * @param stall how long a client may at least leave answers unread or a request unfinished, or take to log in
     * @param drain how long {@link #close} waits for requests in flight
     * @param connections how many are served at a time
     */
    record Limits(long memory, Duration stall, Duration drain, int connections) {
        private static final int MOST_CONNECTIONS = 20_000;

        static Limits standard() {
            long memory = Math.clamp(Runtime.getRuntime().maxMemory() / 16, Inbound.LARGEST_REQUEST, 256 << 20);
            return new Limits(memory, Duration.ofSeconds(30), Duration.ofSeconds(5), mostConnections());
        }

        /** Half of the file descriptors stay for the data and for other nodes. */
        private static int mostConnections() {
            return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                    ? Math.clamp(unix.getMaxFileDescriptorCount() / 2, 1, MOST_CONNECTIONS)
                    : MOST_CONNECTIONS;
        }
    }

    /** @param slowQuery from when on a statement is logged as slow; zero for never */
    public NativeServer(NodeRuntime runtime, Cluster cluster, Logins logins, Engine engine, Duration slowQuery) {
        this(runtime, cluster, logins, engine::newSession, Limits.standard(), slowQuery);
    }

    NativeServer(
            NodeRuntime runtime,
            Cluster cluster,
            Logins logins,
            Reception.Sessions sessions,
            Limits limits,
            Duration slowQuery) {
        this.logins = logins;
        this.runtime = runtime;
        this.cluster = cluster;
        this.sessions = sessions;
        this.limits = limits;
        this.counters = new Counters(new SlowQueries(
                slowQuery, System::nanoTime, runtime.ports().scheduler().newWorker("slow-queries")));
        this.memory = new ClientMemory(limits.memory());
        this.admission = new Admission(limits.connections());
        this.lobby = new Lobby(Math.min(Lobby.standardPlaces(), Math.ceilDiv(limits.connections(), 2)), limits.stall());
    }

    /**
     * Lets a node give up before it joins a cluster that it could not serve. The port stays closed.
     *
     * @throws UncheckedIOException naming the address and port, if {@link #start} would fail now
     */
    public static void requireFreePort(NodeRuntime runtime) {
        runtime.sockets().requireFree(PORT, PURPOSE);
    }

    /**
     * Opens the port.
     *
     * @throws UncheckedIOException naming the address and port that could not be bound
     */
    public synchronized void start() {
        if (port != null || closing) {
            throw new IllegalStateException("A server starts once.");
        }
        var events = new EventFeed(cluster, PORT, news -> connections.forEach(connection -> connection.tell(news)));
        cluster.subscribe(events);
        controlLoop().execute(events::lookAtNodes);
        port = runtime.sockets().listen(PORT, PURPOSE, this::accept);
        watchConnections();
    }

    public ClientStatistics statistics() {
        return counters.snapshot(connections.size(), memory.held());
    }

    /** Stops accepting, gives the requests in flight a few seconds to be answered, and closes every connection. */
    @Override
    public synchronized void close() {
        if (closing) {
            return;
        }
        closing = true;
        if (port != null) {
            port.close();
        }
        connections.forEach(Connection::finish);
        try {
            if (!connections.isEmpty()) {
                drained.get(limits.drain().toNanos(), TimeUnit.NANOSECONDS);
            }
        } catch (TimeoutException | ExecutionException late) {
            LOG.warn("Closing {} connections that still wait for answers.", connections.size());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        connections.forEach(Connection::close);
    }

    private void accept(Loop loop, Channel channel) {
        Admission.Verdict verdict = admission.enter();
        channel.closeFuture().addListener(_ -> admission.leave(verdict));
        if (verdict == Admission.Verdict.CLOSE) {
            var _ = channel.close();
            return;
        }
        InetAddress client = ((InetSocketAddress) channel.remoteAddress()).getAddress();
        Runnable admitted = logins.areNeeded() ? lobby.enter(channel) : () -> {};
        var reception = new Reception(loop, client, logins, (own, login) -> {
            admitted.run();
            return sessions.open(own, login);
        });
        var connection = new Connection(reception, channel, memory, counters, results);
        if (verdict == Admission.Verdict.REFUSE) {
            connection.turnAway(ErrorCode.OVERLOADED, admission.reason());
        }
        channel.config().setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator().maxMessagesPerRead(READS_PER_TURN));
        runtime.sockets()
                .encryption()
                .ifPresent(tls -> channel.pipeline()
                        .addLast(tls.forClient(() -> connection.turnAway(ErrorCode.PROTOCOL_ERROR, NEEDS_TLS))));
        channel.pipeline().addLast(connection);
        connections.add(connection);
        channel.closeFuture().addListener(_ -> {
            connections.remove(connection);
            if (closing && connections.isEmpty()) {
                drained.complete(true);
            }
        });
        if (closing) {
            connection.close();
        }
    }

    private void watchConnections() {
        if (!closing) {
            connections.forEach(Connection::closeIfStalled);
            long turnedAway = admission.takeTurnedAway();
            if (turnedAway > 0) {
                LOG.warn("Refused {} connections. {}", turnedAway, admission.reason());
            }
            controlLoop().schedule(limits.stall(), this::watchConnections);
        }
    }

    private Loop controlLoop() {
        return runtime.ports().scheduler().controlLoop();
    }
}
