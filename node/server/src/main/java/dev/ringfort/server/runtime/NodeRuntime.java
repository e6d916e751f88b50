package dev.ringfort.server.runtime;

import dev.ringfort.core.port.LocalDisk;
import dev.ringfort.core.port.Ports;
import java.net.InetAddress;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The threads and sockets of one node. Safe on any thread, but {@link #close} waits for the node's own. */
public final class NodeRuntime implements AutoCloseable {
    private final Threads threads;
    private final Sockets sockets;
    private final Ports ports;

    /**
     * @param name starts the name of every thread
     * @param alsoLoopback whether every port is opened on 127.0.0.1 as well as on {@code listen}
     * @param tls for clients and other nodes; null for plain TCP
     */
    public NodeRuntime(
            String name, InetAddress listen, boolean alsoLoopback, int requestLoops, @Nullable SSLContext tls) {
        if (requestLoops < 1) {
            throw new IllegalArgumentException("A node needs at least one request loop, not " + requestLoops + ".");
        }
        Transport transport = Transport.best();
        threads = new Threads(name, transport, requestLoops);
        sockets = new Sockets(
                transport, threads, listen, alsoLoopback, tls == null ? null : new Encryption(tls, threads));
        ports = new Ports(
                new SystemClock(), new SharedRandom(), threads, new LocalDisk(), new TcpNetwork(sockets, listen));
    }

    public Ports ports() {
        return ports;
    }

    public Sockets sockets() {
        return sockets;
    }

    /** Drops the tasks that have not begun, and returns once every port is free and every thread has ended. */
    @Override
    public void close() {
        threads.stop();
    }
}
