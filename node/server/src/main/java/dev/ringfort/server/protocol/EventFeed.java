package dev.ringfort.server.protocol;

import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.node.ClusterListener;
import dev.ringfort.cql.api.SchemaChange;
import dev.ringfort.server.protocol.message.Event;
import dev.ringfort.server.protocol.message.Event.NodeChange;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Turns changes in the cluster into events for clients. Drivers know nodes by address, so it compares what is at each
 * address before and after: that stays right when nodes return at new addresses, or at each other's.
 * Only the control loop may touch it.
 */
final class EventFeed implements ClusterListener {
    private final Cluster cluster;
    private final int port;
    private final Consumer<List<Event>> clients;
    private Map<InetAddress, Occupant> announced = Map.of();

    /** @param usable whether a client's connection to it would be served */
    private record Occupant(HostId id, boolean usable) {}

    EventFeed(Cluster cluster, int port, Consumer<List<Event>> clients) {
        this.cluster = cluster;
        this.port = port;
        this.clients = clients;
    }

    @Override
    public void metadataChanged(Metadata before, Metadata after) {
        publish(SchemaChange.between(before.schema(), after.schema()).stream()
                .<Event>map(Event.OfSchema::new)
                .toList());
        lookAtNodes();
    }

    @Override
    public void peerChanged(Peer before, Peer after) {
        lookAtNodes();
    }

    void lookAtNodes() {
        Map<InetAddress, Occupant> now = occupants();
        List<Event> events = new ArrayList<>();
        for (InetAddress address : announced.keySet()) {
            if (!now.containsKey(address)) {
                events.add(event(NodeChange.REMOVED_NODE, address));
            }
        }
        now.forEach((address, occupant) -> {
            Occupant former = announced.get(address);
            if (former == null || !former.id().equals(occupant.id())) {
                events.add(event(NodeChange.NEW_NODE, address));
                if (occupant.usable()) {
                    events.add(event(NodeChange.UP, address));
                }
            } else if (former.usable() != occupant.usable()) {
                events.add(event(occupant.usable() ? NodeChange.UP : NodeChange.DOWN, address));
            }
        });
        announced = now;
        publish(events);
    }

    /** Where two members are known at one address, the one that answers is there; the other has yet to return. */
    private Map<InetAddress, Occupant> occupants() {
        Map<InetAddress, Occupant> occupants = new LinkedHashMap<>();
        for (Member member : cluster.metadata().readMembers()) {
            cluster.peer(member.id())
                    .ifPresent(peer -> occupants.merge(
                            peer.address(),
                            new Occupant(peer.id(), peer.id().equals(cluster.self()) || (peer.up() && peer.serving())),
                            (first, second) -> second.usable() ? second : first));
        }
        return occupants;
    }

    private Event event(NodeChange change, InetAddress address) {
        return new Event.OfNode(change, new InetSocketAddress(address, port));
    }

    private void publish(List<Event> events) {
        if (!events.isEmpty()) {
            clients.accept(events);
        }
    }
}
