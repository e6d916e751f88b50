package dev.ringfort.cluster.gossip;

import dev.ringfort.cluster.identity.HostId;
import java.net.InetAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/** The state of every other node, as gossip finds it. Any thread may read it; only the control loop changes it. */
public final class Peers {
    private final Map<HostId, Peer> peers = new ConcurrentHashMap<>();
    private final BiConsumer<Peer, Peer> onChange;

    /** Tells {@code onChange} when a peer's address changes, or whether it is up or serving. */
    public Peers(BiConsumer<Peer, Peer> onChange) {
        this.onChange = onChange;
    }

    public Optional<Peer> get(HostId id) {
        return Optional.ofNullable(peers.get(id));
    }

    public boolean isUp(HostId id) {
        Peer peer = peers.get(id);
        return peer != null && peer.up();
    }

    public List<Peer> all() {
        return peers.values().stream().sorted(Comparator.comparing(Peer::id)).toList();
    }

    /** A node at a new address is down until it answers there. */
    void locate(HostId id, InetAddress address) {
        Peer known = peers.get(id);
        if (known == null || !known.address().equals(address)) {
            put(new Peer(id, address, false, false, known == null ? 0 : known.diskBytes()));
        }
    }

    void mark(HostId id, boolean up) {
        get(id).ifPresent(peer -> put(new Peer(id, peer.address(), up, peer.serving(), peer.diskBytes())));
    }

    void heard(HostId id, Report report) {
        get(id).ifPresent(peer -> put(new Peer(id, peer.address(), peer.up(), report.serving(), report.diskBytes())));
    }

    void remove(HostId id) {
        peers.remove(id);
    }

    private void put(Peer after) {
        Peer before = peers.put(after.id(), after);
        if (before != null
                && (before.up() != after.up()
                        || before.serving() != after.serving()
                        || !before.address().equals(after.address()))) {
            onChange.accept(before, after);
        }
    }
}
