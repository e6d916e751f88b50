package dev.ringfort.server.protocol;

import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cluster.cache.Oracle;
import dev.ringfort.cluster.cache.WeakAnswer;
import dev.ringfort.cluster.cache.WeakRead;
import dev.ringfort.cluster.coordination.Coordinator;
import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Lag;
import dev.ringfort.cluster.metadata.Lineage;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.node.ClusterListener;
import dev.ringfort.cluster.policy.Workloads;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.SizeEstimate;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.IndexProgress;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** A cluster whose members and schema a test dictates. Its listeners hear on the given loop. */
final class ScriptedCluster implements Cluster {
    private final Loop control;
    private final List<ClusterListener> listeners = new CopyOnWriteArrayList<>();
    private final Map<HostId, Peer> peers = new ConcurrentHashMap<>();
    private volatile Metadata metadata = metadata(new TreeMap<>(), Schema.EMPTY);

    ScriptedCluster(Loop control) {
        this.control = control;
    }

    static HostId host(int number) {
        return new HostId(new UUID(0, number));
    }

    void setPeer(int number, String address, boolean up, boolean serving) {
        var after = new Peer(host(number), InetAddress.ofLiteral(address), up, serving, 0);
        control.execute(() -> {
            Peer before = peers.put(after.id(), after);
            listeners.forEach(listener -> listener.peerChanged(Objects.requireNonNullElse(before, after), after));
        });
    }

    void setMember(int number, Member.State state) {
        dictate(before -> {
            SortedMap<HostId, Member> members = new TreeMap<>(before.members());
            members.put(
                    host(number),
                    new Member(
                            host(number),
                            new Location("dc", "rack"),
                            state,
                            state == Member.State.NORMAL ? List.of(new Token(number)) : List.of()));
            return metadata(members, before.schema());
        });
    }

    void setSchema(Schema schema) {
        dictate(before -> metadata(before.members(), schema));
    }

    /** Returns once listeners have heard of everything so far. */
    void settle() {
        CompletableFuture.runAsync(() -> {}, control).join();
    }

    private void dictate(UnaryOperator<Metadata> change) {
        control.execute(() -> {
            Metadata before = metadata;
            metadata = change.apply(before);
            listeners.forEach(listener -> listener.metadataChanged(before, metadata));
        });
    }

    private static Metadata metadata(SortedMap<HostId, Member> members, Schema schema) {
        var id = new ClusterId(new UUID(0, 0));
        return new Metadata(
                id,
                "test",
                Lineage.ORIGINAL,
                Epoch.NONE,
                Epoch.NONE,
                Epoch.NONE,
                members,
                new TreeSet<>(),
                null,
                schema,
                Roles.NONE,
                Workloads.INITIAL,
                null,
                List.of());
    }

    @Override
    public Metadata metadata() {
        return metadata;
    }

    @Override
    public HostId self() {
        return host(0);
    }

    @Override
    public Optional<Peer> peer(HostId id) {
        return Optional.ofNullable(peers.get(id));
    }

    @Override
    public void subscribe(ClusterListener listener) {
        listeners.add(listener);
    }

    @Override
    public Coordinator coordinator(Loop loop) {
        throw new AssertionError("the protocol reaches data only through the engine");
    }

    @Override
    public CompletableFuture<Boolean> change(UnaryOperator<Metadata> change) {
        throw new AssertionError("the protocol changes the schema only through the engine");
    }

    @Override
    public List<IndexProgress> indexProgress() {
        return List.of();
    }

    @Override
    public SizeEstimate estimate(TableId table, TokenRange range) {
        return SizeEstimate.NOTHING;
    }

    @Override
    public void publish(TableId table, Function<Query, Page> answer) {}

    @Override
    public Set<HostId> voters() {
        return Set.of();
    }

    @Override
    public Lag lag() {
        return Lag.NONE;
    }

    @Override
    public void answerWeakReads(Oracle oracle) {}

    @Override
    public CompletableFuture<WeakAnswer> readWeakly(WeakRead read, Loop loop) {
        throw new AssertionError("weak reads are tested on real nodes");
    }
}
