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
     * Completes once every node that is up has this node's epoch and this node has theirs, or that has failed. On the
     * control loop.
     */
    CompletableFuture<Void> levelWithPeers() {
        return levelWith(peers.all().stream().filter(Peer::up).map(Peer::id).toList());
    }

    /** The same with the given nodes. */
    CompletableFuture<Void> levelWith(List<HostId> nodes) {
        var stamp = new Stamp(self, local.epoch());
        return Futures.all(nodes.stream()
                .map(node -> messenger
                        .ask(node, ANNOUNCE, stamp)
                        .thenCompose(this::fetchIfBehind)
                        .handle((_, _) -> node))
                .toList());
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
