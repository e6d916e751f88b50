package dev.ringfort.cluster.node;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cluster.cache.ResultsCache;
import dev.ringfort.cluster.gossip.Seeds;
import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.Enrollment;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Identity;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.RecoveryRefusedException;
import dev.ringfort.cluster.metadatalog.Recovered;
import dev.ringfort.cluster.movement.Movement;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Link;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.Store;
import dev.ringfort.storage.store.StoreSettings;
import dev.ringfort.storage.store.TableSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node below CQL: its store and its part in the cluster. Safe on any thread. */
public final class Node {
    private static final Logger LOG = LoggerFactory.getLogger(Node.class);

    public enum State {
        /** Not enrolled in any cluster. */
        EMPTY,
        /** A member, or a founder, that does not take clients' requests yet. */
        STARTING,
        /** Enrolled, but still without its tokens or their data. */
        JOINING,
        SERVING,
        /** Has stopped taking clients' requests until its next start, or for good. */
        DRAINED,
        /** No longer a member. */
        LEFT
    }

    private final NodeSettings settings;
    private final Ports ports;
    private final DataFolder folder;
    private final Store store;
    private final Seeds seeds;
    private final CompletableFuture<Cluster> ready = new CompletableFuture<>();
    private volatile Identity identity;
    private volatile @Nullable Membership membership;
    private volatile State service = State.STARTING;
    private volatile Supplier<CompletableFuture<?>> stopServing = Futures::done;

    private Node(NodeSettings settings, Ports ports) {
        this.settings = settings;
        this.ports = ports;
        folder = new DataFolder(settings, ports);
        identity = folder.open();
        seeds = new Seeds(settings.seeds(), identity.id(), ports);
        Map<TableId, TableSettings> tables = new TreeMap<>();
        folder.metadata()
                .read()
                .ifPresent(metadata -> metadata.schema()
                        .stored()
                        .forEach(table -> tables.put(table.id(), TableSettings.of(table, false))));
        ports.network().listen(this::accept);
        store = Store.open(
                new StoreSettings(folder.store(), settings.storageMemory()),
                ports.disk(),
                ports.scheduler(),
                ports.clock(),
                tables);
    }

    /** Opens the data folder, which waits for the disk, and sets about founding, joining or rejoining. */
    public static Node start(NodeSettings settings, Ports ports) {
        var node = new Node(settings, ports);
        node.begin();
        return node;
    }

    /** Whether the folder is of a node that can never start again. Waits for the disk. */
    public static boolean hasRetired(Path folder, Disk disk) {
        return disk.exists(folder.resolve(DataFolder.RETIRED));
    }

    public HostId id() {
        return identity.id();
    }

    public String datacenter() {
        return identity.datacenter();
    }

    public Optional<Enrollment> enrollment() {
        return Optional.ofNullable(identity.enrollment());
    }

    public Store store() {
        return store;
    }

    /** Present once the node has metadata, which is before it has joined. */
    public Optional<Cluster> cluster() {
        return Optional.ofNullable(membership)
                .filter(each -> each.findMetadata().isPresent())
                .map(Cluster.class::cast);
    }

    /** None until the node has metadata. */
    public Roles roles() {
        return cluster().map(found -> found.metadata().roles()).orElse(Roles.NONE);
    }

    /** Completes when the node holds all its data and may take clients' requests, or with a {@link StartupException}. */
    public CompletableFuture<Cluster> ready() {
        return ready;
    }

    public State state() {
        Enrollment enrollment = identity.enrollment();
        if (enrollment == null) {
            return State.EMPTY;
        }
        Optional<Metadata> metadata = cluster().map(Cluster::metadata);
        if (metadata.filter(found -> found.hasDeparted(id())).isPresent()) {
            return State.LEFT;
        }
        if (service != State.STARTING) {
            return service;
        }
        if (metadata.filter(found -> found.hasHandedOver(id())).isPresent()) {
            return State.DRAINED;
        }
        boolean joined = metadata.filter(found -> found.isFullMember(id())).isPresent();
        return joined || enrollment.action() == Enrollment.Action.FOUND ? State.STARTING : State.JOINING;
    }

    /** Settles which cluster an empty node belongs to. Returns once that is durable; repeating it changes nothing. */
    public synchronized void enroll(Enrollment enrollment) {
        Enrollment earlier = identity.enrollment();
        if (earlier == null) {
            folder.save(identity.enrolled(enrollment));
            identity = identity.enrolled(enrollment);
            takePart(enrollment);
        } else if (!earlier.equals(enrollment)) {
            throw new StartupException("This node is already enrolled to %s cluster %s on rack '%s'."
                    .formatted(earlier.action().name().toLowerCase(Locale.ROOT), earlier.cluster(), earlier.rack()));
        }
    }

    /** Only for a node that has a {@link #cluster}. */
    public Convergence convergence() {
        return requireNonNull(membership).convergence();
    }

    /** Only for a node that has a {@link #cluster}. */
    public ResultsCache.Figures cachedResults() {
        return requireNonNull(membership).results().figures();
    }

    /** What requests are routed by now. Only for a node that has a {@link #cluster}. */
    public Placement placement() {
        return requireNonNull(membership).placement();
    }

    /** Only for a node that has a {@link #cluster}. */
    public Movement movement() {
        return requireNonNull(membership).movement();
    }

    /**
     * Forms a new quorum for the metadata from the nodes that this one reaches, and retires the voters that it does not.
     * Fails with a {@link RecoveryRefusedException} while a quorum of the voters answers, and with a {@link
     * MetadataUnavailableException} if it has to be run again.
     */
    public CompletableFuture<Recovered> recoverMetadata() {
        return cluster().isPresent()
                ? requireNonNull(membership).recovery().run()
                : failedFuture(new RecoveryRefusedException("This node is not a member of a cluster yet."));
    }

    /**
     * Completes, with a notice for people, if the node learns that it has departed or that a recovery has shut it out. From then on it fails
     * every request, and {@link #start} refuses its folder with a {@link StartupException}.
     */
    public CompletableFuture<String> retired() {
        return folder.retirement().notice().copy();
    }

    /** Says whether clients can reach this node, so that the others tell their drivers. */
    public void setServing(boolean now) {
        service = now ? State.SERVING : State.DRAINED;
        Optional.ofNullable(membership).ifPresent(each -> each.setServing(now));
    }

    /** Says how to stop taking clients' requests, which a node that leaves does before it hands over its last hints. */
    public void stopServingBy(Supplier<CompletableFuture<?>> action) {
        stopServing = action;
    }

    /** Closes the node's files. Its links and loops end with its ports. */
    public CompletableFuture<Void> close() {
        Membership current = membership;
        return Futures.all(List.of(current == null ? Futures.done() : current.close(), store.close()));
    }

    private void begin() {
        String rack = Objects.requireNonNullElse(settings.rack(), NodeSettings.DEFAULT_RACK);
        Enrollment enrollment = identity.enrollment();
        if (enrollment != null) {
            takePart(enrollment);
        } else if (settings.awaitEnrollment()) {
            LOG.info("Node {} is empty and waits to be enrolled", id());
        } else if (settings.seeds().isEmpty() && settings.replace() != null) {
            ready.completeExceptionally(new StartupException("--replace needs --seeds, to find the member's cluster."));
        } else if (settings.seeds().isEmpty()) {
            enroll(new Enrollment(ClusterId.random(ports.random()), rack, Enrollment.Action.FOUND, null));
        } else {
            Futures.then(
                    new Discovery(seeds)
                            .run()
                            .thenAcceptAsync(
                                    cluster -> enroll(new Enrollment(cluster, rack, Enrollment.Action.JOIN, null)),
                                    ports.scheduler().io()),
                    _ -> {},
                    ready::completeExceptionally);
        }
    }

    private void takePart(Enrollment enrollment) {
        var location = new Location(datacenter(), enrollment.rack());
        LOG.info("Node {} of cluster {} is in {}, rack {}", id(), enrollment.cluster(), datacenter(), location.rack());
        var started =
                new Membership(enrollment.cluster(), location, settings, seeds, folder, store, () -> stopServing.get());
        membership = started;
        var arrival = new Arrival(started, enrollment, settings, ports);
        ports.scheduler()
                .controlLoop()
                .execute(() -> Futures.then(
                        Futures.attempt(arrival::run), _ -> becomeReady(started), ready::completeExceptionally));
        Futures.then(retired(), notice -> ready.completeExceptionally(new StartupException(notice)), _ -> {});
    }

    private void becomeReady(Cluster cluster) {
        if (!folder.retirement().hasBegun()) {
            ready.complete(cluster);
        }
    }

    /** A node that is not enrolled yet has no cluster to answer for, and hangs up. */
    private Link.Listener accept(Link link) {
        Membership current = membership;
        if (current != null) {
            return current.accept(link);
        }
        return new Link.Listener() {
            @Override
            public void received(Bytes frame) {
                link.close();
            }

            @Override
            public void closed(String reason) {}
        };
    }
}
