package dev.ringfort.server.node;

import static dev.ringfort.admin.Ports.ADMIN;
import static dev.ringfort.admin.Ports.CQL;
import static dev.ringfort.admin.Ports.INTERNODE;
import static dev.ringfort.admin.Ports.METRICS;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.admin.Account;
import dev.ringfort.admin.tls.CredentialsException;
import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.cql.api.Hasher;
import dev.ringfort.cql.engine.Engine;
import dev.ringfort.server.admin.AdminRoutes;
import dev.ringfort.server.backup.BackupRoutes;
import dev.ringfort.server.http.HttpPort;
import dev.ringfort.server.login.Bcrypt;
import dev.ringfort.server.login.FirstSuperuser;
import dev.ringfort.server.login.Logins;
import dev.ringfort.server.monitoring.ClientMetrics;
import dev.ringfort.server.monitoring.Monitor;
import dev.ringfort.server.monitoring.NodeMetrics;
import dev.ringfort.server.monitoring.SecurityMetrics;
import dev.ringfort.server.protocol.NativeServer;
import dev.ringfort.server.runtime.NodeRuntime;
import dev.ringfort.server.runtime.Sockets;
import dev.ringfort.server.tls.NodeTls;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.SocketException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A whole node in this JVM. {@link #start} it, wait until it has {@link #joined}, then {@link #serve}. One thread, which
 * is none of the node's own, starts, serves and closes; the accessors are safe on any.
 */
public final class Server implements AutoCloseable {
    public static final String DEFAULT_CLUSTER_NAME = "Ringfort";

    private static final Logger LOG = LoggerFactory.getLogger(Server.class);
    private static final String FOR_ADMIN = "the admin API";
    private static final String FOR_METRICS = "metrics and probes";

    private final ServerSettings settings;
    private final Parts parts;
    private final Monitor monitor = new Monitor();
    private final NodeRuntime runtime;
    private final Node node;
    private final Hasher hasher;
    private final Logins logins;
    private final CompletableFuture<Cluster> joined;

    /** What serves clients, and whether it has been stopped. Guarded by this. */
    private final Parts serving = new Parts();

    private boolean drained;

    private Server(ServerSettings settings, Parts parts) {
        this.settings = settings;
        this.parts = parts;
        NodeTls tls = tlsFor(settings);
        requireOwn(settings.listen());
        parts.add(FolderLock.take(settings.node().folder()));
        SSLContext context = tls == null ? null : tls.context();
        runtime = parts.add(new NodeRuntime(
                settings.name(), settings.listen(), settings.alsoLoopback(), settings.requestLoops(), context));
        requireFreePorts(runtime);
        Sockets sockets = runtime.sockets();
        // The probes answer while the store recovers, however long that takes.
        parts.add(new HttpPort(sockets, METRICS, FOR_METRICS, Optional.empty(), monitor::answer));
        Ports ports = runtime.ports();
        if (tls != null) {
            tls.watchOn(ports.scheduler().newWorker("credentials"));
        }
        node = Node.start(settings.node(), ports);
        parts.add(() -> node.close().join());
        hasher = new Bcrypt(ports.scheduler());
        logins = new Logins(
                node::roles,
                !settings.security().equals(Security.NONE),
                ports.scheduler().newWorker("logins"),
                ports.clock());
        joined = node.ready().thenCompose(this::withSuperuser);
        monitor.register(new NodeMetrics(node, Release.VERSION));
        monitor.register(new SecurityMetrics(logins, tls));
        var host = new AdminRoutes.Host(Release.VERSION, settings.instance(), tls, hasher, ports.random(), this::drain);
        var backups = parts.add(new BackupRoutes(node, settings.node().folder()));
        parts.add(new HttpPort(
                sockets, ADMIN, FOR_ADMIN, sockets.encryption(), new AdminRoutes(node, host, logins, backups)::answer));
        parts.add(this::drain);
        node.stopServingBy(this::drainSoon);
        Futures.forget(node.retired().thenCompose(_ -> drainSoon()));
    }

    /**
     * Opens the data folder and every port but CQL's. A failure leaves nothing open, and its message is for the user:
     * it is a {@link StartupException}, a {@link CredentialsException}, an {@link UncheckedIOException} or a {@link MalformedException}.
     */
    public static Server start(ServerSettings settings) {
        var parts = new Parts();
        try {
            return new Server(settings, parts);
        } catch (RuntimeException | Error failure) {
            parts.close();
            throw failure;
        }
    }

    /** Completes once the node is a member and holds its data; fails with a {@link StartupException} if it cannot. */
    public CompletableFuture<Cluster> joined() {
        return joined;
    }

    /** Opens the CQL port, once the node has {@link #joined}. It stays closed if the node has been drained. */
    public void serve() {
        serve(joined().join());
    }

    private synchronized void serve(Cluster cluster) {
        if (drained) {
            return;
        }
        Ports ports = ports();
        long heap = Runtime.getRuntime().maxMemory();
        var engine = new Engine(
                cluster,
                ports.clock(),
                // Whoever knows a trace's id may read it, and applications use uuid() for secrets.
                new SecureRandom(),
                hasher,
                CQL,
                Release.VERSION,
                heap / 10,
                Mutation.largestFor(heap),
                settings.awaitsRestore());
        NativeServer clients = serving.add(new NativeServer(runtime, cluster, logins, engine, settings.slowQuery()));
        monitor.register(new ClientMetrics(clients::statistics, engine::count));
        clients.start();
        node.setServing(true);
        monitor.setReady(true);
        serving.add(() -> {
            monitor.setReady(false);
            node.setServing(false);
        });
        LOG.info(
                "Ringfort {} serves CQL on port {} of {}.",
                Release.VERSION,
                CQL,
                address().getHostAddress());
        if (logins.areNeeded() && node.roles().isEmpty() && !settings.node().awaitEnrollment()) {
            LOG.warn("The cluster has no role, so nobody can log in. `ringfort admin resetsuperuser` creates one.");
        }
    }

    private static @Nullable NodeTls tlsFor(ServerSettings settings) {
        Path folder = settings.security().credentials();
        if (folder == null && !settings.listen().isLoopbackAddress()) {
            throw new StartupException(
                    "Others can reach %s, so the node needs TLS and logins. Make them once for the cluster with `ringfort credentials DIR`, and start each node with --credentials DIR."
                            .formatted(settings.listen().getHostAddress()));
        }
        return folder == null ? null : new NodeTls(folder, settings.listen());
    }

    private CompletableFuture<Cluster> withSuperuser(Cluster cluster) {
        Account account = settings.security().superuser();
        return account == null
                ? completedFuture(cluster)
                : new FirstSuperuser(account, hasher, ports().random())
                        .ensureIn(cluster)
                        .thenApply(_ -> cluster);
    }

    /** Closes the CQL port for good, after the requests in flight. */
    private synchronized void drain() {
        drained = true;
        serving.close();
    }

    private CompletableFuture<Void> drainSoon() {
        return CompletableFuture.runAsync(this::drain, Thread.ofVirtual().name("drain")::start);
    }

    public InetAddress address() {
        return settings.listen();
    }

    public Ports ports() {
        return runtime.ports();
    }

    public Node node() {
        return node;
    }

    /** Returns once every port is free, every thread has ended and the folder is unlocked. It may be repeated. */
    @Override
    public void close() {
        parts.close();
    }

    /** Throws a {@link StartupException} unless this machine has the address. */
    public static void requireOwn(InetAddress address) {
        try {
            new DatagramSocket(0, address).close();
        } catch (SocketException e) {
            String name = address.getHostAddress();
            String remedy = address.isLoopbackAddress()
                    ? " On macOS, add it with `sudo ifconfig lo0 alias " + name
                            + " up`, or run only one node, on 127.0.0.1."
                    : "";
            throw new StartupException(
                    e instanceof BindException
                            ? "Cannot listen on " + name + ": it is not an address of this machine." + remedy
                            : "Cannot listen on " + name + ": " + e.getMessage() + ".");
        }
    }

    /** A node that could never serve must not first found or join a cluster, which would then count on it. */
    private static void requireFreePorts(NodeRuntime runtime) {
        NativeServer.requireFreePort(runtime);
        Sockets sockets = runtime.sockets();
        sockets.requireFree(INTERNODE, "other nodes");
        sockets.requireFree(ADMIN, FOR_ADMIN);
        sockets.requireFree(METRICS, FOR_METRICS);
    }
}
