package dev.ringfort.server.dev;

import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.cluster.node.NodeSettings;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.LocalDisk;
import dev.ringfort.server.node.FolderLock;
import dev.ringfort.server.node.Parts;
import dev.ringfort.server.node.Security;
import dev.ringfort.server.node.Server;
import dev.ringfort.server.node.ServerSettings;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Several whole nodes in this JVM. {@link #start} them, wait until they have {@link #formed}, then {@link #serve}. */
public final class LocalCluster implements AutoCloseable {
    private static final long POLL_MILLIS = 20;

    /** What a folder may hold before it holds a local cluster. */
    private static final Set<String> HARMLESS = Set.of(FolderLock.FILE, "layout.new", "lost+found");

    private final Parts parts = new Parts();
    private final List<Server> servers = new ArrayList<>();

    private LocalCluster() {}

    /**
     * Starts the cluster that is in the folder, or a new one if the folder is empty. Fails as {@link Server#start} does.
     *
     * @param first the first node's address; the others have the following ones
     * @param storageMemory for each node
     */
    public static LocalCluster start(
            Path folder, Layout layout, InetAddress first, long storageMemory, Security security) {
        var cluster = new LocalCluster();
        try {
            cluster.open(folder, layout, first, storageMemory, security);
            return cluster;
        } catch (RuntimeException | Error failure) {
            cluster.close();
            throw failure;
        }
    }

    /** Completes once every node has joined and hears from all the others; fails as soon as one node does. */
    public CompletableFuture<Void> formed() {
        var formed = new CompletableFuture<Void>();
        servers.forEach(server -> Futures.then(server.joined(), _ -> {}, formed::completeExceptionally));
        parts.add(() -> formed.cancel(false));
        watch(formed);
        return formed;
    }

    /** The first node's port opens last, so a client that waits for it finds them all open. */
    public void serve() {
        servers.reversed().forEach(Server::serve);
    }

    /** In the order of the layout. */
    public List<Server> servers() {
        return List.copyOf(servers);
    }

    @Override
    public void close() {
        parts.close();
    }

    private void open(Path folder, Layout layout, InetAddress first, long storageMemory, Security security) {
        int count = layout.nodes().size();
        List<InetAddress> addresses =
                IntStream.range(0, count).mapToObj(i -> following(first, i)).toList();
        addresses.forEach(Server::requireOwn);
        requireRoomFor(layout, folder);
        parts.add(FolderLock.take(folder));
        layout.storeIn(folder);
        int requestLoops = Math.ceilDiv(Runtime.getRuntime().availableProcessors(), count);
        for (int i = 0; i < count; i++) {
            String name = "node" + (i + 1);
            Location location = layout.nodes().get(i);
            var node = new NodeSettings(
                    folder.resolve(name),
                    Server.DEFAULT_CLUSTER_NAME,
                    location.datacenter(),
                    location.rack(),
                    i == 0 ? List.of() : List.of(first.getHostAddress()),
                    false,
                    null,
                    NodeSettings.DEFAULT_STREAM_BYTES_PER_SECOND,
                    storageMemory);
            if (!Node.hasRetired(node.folder(), new LocalDisk())) {
                servers.add(parts.add(Server.start(new ServerSettings(
                        name,
                        null,
                        addresses.get(i),
                        false,
                        requestLoops,
                        ServerSettings.DEFAULT_SLOW_QUERY,
                        false,
                        security,
                        node))));
            }
        }
    }

    private static void requireRoomFor(Layout layout, Path folder) {
        Optional<Layout> stored = Layout.storedIn(folder);
        if (stored.isPresent() && !stored.get().equals(layout)) {
            throw new StartupException(
                    "%s holds a cluster of %s, not %s. Leave out --datacenters, or give another --data folder."
                            .formatted(folder, stored.get(), layout));
        }
        if (stored.isEmpty()
                && Files.isDirectory(folder)
                && !new LocalDisk()
                        .list(folder).stream()
                                .allMatch(child -> HARMLESS.contains(String.valueOf(child.getFileName())))) {
            throw new StartupException(folder + " is neither empty nor the folder of a local cluster.");
        }
    }

    private void watch(CompletableFuture<Void> formed) {
        if (servers.stream().allMatch(this::seesEveryNode)) {
            formed.complete(null);
        } else if (!formed.isDone()) {
            CompletableFuture.delayedExecutor(POLL_MILLIS, TimeUnit.MILLISECONDS)
                    .execute(() -> watch(formed));
        }
    }

    private boolean seesEveryNode(Server server) {
        if (server.joined().state() != Future.State.SUCCESS) {
            return false;
        }
        Cluster view = server.joined().resultNow();
        Set<HostId> members = view.metadata().members().values().stream()
                .filter(member -> view.metadata().isFullMember(member.id()))
                .map(Member::id)
                .collect(Collectors.toSet());
        return servers.stream()
                .map(other -> other.node().id())
                .allMatch(id ->
                        members.contains(id) && view.peer(id).filter(Peer::up).isPresent());
    }

    private static InetAddress following(InetAddress first, int steps) {
        int number = ByteBuffer.wrap(first.getAddress()).getInt() + steps;
        return Inet4Address.ofLiteral(Integer.toUnsignedString(number));
    }
}
