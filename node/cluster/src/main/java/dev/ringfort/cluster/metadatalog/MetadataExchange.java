package dev.ringfort.cluster.metadatalog;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.messaging.Nothing;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Spreads committed metadata from node to node, with no need for the voters. Safe on any thread. */
public final class MetadataExchange {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Verb<Nothing, Bytes> FETCH =
            new Verb<>(Verb.Code.FETCH_METADATA, Codec.NOTHING, Codec.BYTES, TIMEOUT);
    private static final Verb<Stamp, Stamp> ANNOUNCE =
            new Verb<>(Verb.Code.ANNOUNCE_METADATA, Stamp.CODEC, Stamp.CODEC, TIMEOUT);

    /** Has a node pass its metadata on to members that the caller could not reach. */
    private static final Verb<List<HostId>, Nothing> RELAY = new Verb<>(
            Verb.Code.RELAY_METADATA,
            new Codec<>((nodes, out) -> out.list(nodes, HostId::encode), in -> in.list(HostId::decode)),
            Codec.NOTHING,
            TIMEOUT.plusSeconds(1));

    private final HostId self;
    private final Messenger messenger;
    private final LocalMetadata local;
    private final Peers peers;

    /** The fetches under way, so that a burst of requests shares one. Only the control loop touches it. */
    private final Map<Stamp, CompletableFuture<Void>> fetches = new HashMap<>();

    public MetadataExchange(Switchboard switchboard, LocalMetadata local, Peers peers) {
        this.self = switchboard.self();
        this.messenger = switchboard.controlMessenger();
        this.local = local;
        this.peers = peers;
        switchboard.handleOnControl(
                FETCH, _ -> completedFuture(local.placement().metadata().toBytes()));
        switchboard.handleOnControl(
                RELAY,
                nodes -> levelWith(nodes.stream().filter(peers::isUp).toList()).thenApply(_ -> Nothing.NOTHING));
        switchboard.handle(
                ANNOUNCE, (stamp, loop) -> catchUp(stamp, loop).thenApply(_ -> new Stamp(self, local.epoch())));
    }

    /** Completes, on the loop, once this node has the stamp's epoch or a later one. */
    public CompletableFuture<Void> catchUp(Stamp stamp, Loop loop) {
        return completedFuture(stamp)
                .thenComposeAsync(this::fetchIfBehind, messenger.loop())
                .whenCompleteAsync((_, _) -> {}, loop);
    }

    /**
     * Completes once every node that is up has this node's epoch and this node has theirs, or that has failed. A member that is out
     * of this node's reach gets it from any other that sees it up. On the control loop.
     */
    CompletableFuture<Void> levelWithPeers() {
        return announce(peers.all().stream().filter(Peer::up).map(Peer::id).toList())
                .thenCompose(reached -> {
                    List<HostId> missed = local.placement().metadata().members().keySet().stream()
                            .filter(member -> !member.equals(self) && !reached.contains(member))
                            .toList();
                    return Futures.all(reached.stream()
                            .filter(_ -> !missed.isEmpty())
                            .map(relay -> messenger.ask(relay, RELAY, missed).handle((_, _) -> relay))
                            .toList());
                });
    }

    /** The same with the given nodes, and through no other. */
    CompletableFuture<Void> levelWith(List<HostId> nodes) {
        return announce(nodes).thenAccept(_ -> {});
    }

    /** Gives those that have the epoch now. */
    private CompletableFuture<List<HostId>> announce(List<HostId> nodes) {
        var stamp = new Stamp(self, local.epoch());
        List<HostId> reached = new ArrayList<>();
        return Futures.all(nodes.stream()
                        .map(node -> messenger
                                .ask(node, ANNOUNCE, stamp)
                                .thenCompose(theirs -> {
                                    reached.add(node);
                                    return fetchIfBehind(theirs);
                                })
                                .handle((_, _) -> node))
                        .toList())
                .thenApply(_ -> reached);
    }

    /** Adopts a node's metadata if it supersedes this node's, whatever their epochs. On any thread. */
    void fetchSoon(Stamp stamp) {
        messenger.loop().execute(() -> Futures.forget(fetch(stamp)));
    }

    private CompletableFuture<Void> fetchIfBehind(Stamp stamp) {
        return local.epoch().isBefore(stamp.epoch()) ? fetch(stamp) : Futures.done();
    }

    private CompletableFuture<Void> fetch(Stamp stamp) {
        CompletableFuture<Void> fetch = fetches.get(stamp);
        if (fetch == null) {
            fetch = messenger.ask(stamp.holder(), FETCH, Nothing.NOTHING).thenCompose(local::install);
            fetches.put(stamp, fetch);
            Futures.then(fetch, _ -> fetches.remove(stamp), _ -> fetches.remove(stamp));
        }
        return fetch;
    }
}
