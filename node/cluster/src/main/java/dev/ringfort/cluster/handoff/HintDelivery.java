package dev.ringfort.cluster.handoff;

import dev.ringfort.cluster.coordination.LoopCoordinator;
import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.spool.Spool;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Mutation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each replica that is up its hints, file by file and at a bounded rate. Only the coordinator's loop may touch it. */
public final class HintDelivery {
    private static final Logger LOG = LoggerFactory.getLogger(HintDelivery.class);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);
    private static final int PARCEL_BYTES = 128 << 10;
    private static final long BYTES_PER_SECOND = 8 << 20;

    private final HostId self;
    private final HintStore hints;
    private final LoopCoordinator coordinator;
    private final LocalMetadata local;
    private final Peers peers;
    private final Loop loop;
    private final Set<HostId> underWay = new HashSet<>();

    public HintDelivery(HostId self, HintStore hints, LoopCoordinator coordinator, LocalMetadata local, Peers peers) {
        this.self = self;
        this.hints = hints;
        this.coordinator = coordinator;
        this.local = local;
        this.peers = peers;
        this.loop = coordinator.loop();
    }

    /** On any thread. */
    public void start() {
        loop.schedule(LOOK_EVERY, this::look);
    }

    private void look() {
        start();
        hints.review();
        local.find()
                .ifPresent(metadata -> hints.spools().forEach((replica, spool) -> {
                    boolean deliverable = peers.isUp(replica)
                            || metadata.hasDeparted(replica)
                            || !metadata.members().containsKey(replica)
                            || isLeaving();
                    if (deliverable && spool.bytes() > 0 && underWay.add(replica)) {
                        Futures.then(
                                Futures.inTurn(loop, spool.seal(), segment -> deliver(replica, spool, segment)),
                                _ -> underWay.remove(replica),
                                failure -> {
                                    underWay.remove(replica);
                                    LOG.debug(
                                            "Hints for {} stay for now: {}", replica, CallException.describe(failure));
                                });
                    }
                }));
    }

    private CompletableFuture<Void> deliver(HostId replica, Spool spool, Spool.Segment segment) {
        return spool.read(segment)
                .thenCompose(records ->
                        Futures.inTurn(loop, parcels(records), parcel -> send(replica, parcel, segment.since())))
                .thenCompose(_ -> spool.delete(List.of(segment)));
    }

    private CompletableFuture<Void> send(HostId replica, List<Bytes> parcel, long since) {
        List<Mutation> mutations = parcel.stream()
                .map(record -> Mutation.decode(new Decoder(record)))
                .toList();
        long bytes = parcel.stream().mapToLong(Bytes::length).sum();
        return Futures.all(List.of(
                isLeaving() ? coordinator.finish(mutations, since) : coordinator.handOver(replica, mutations, since),
                Futures.after(Duration.ofSeconds(bytes).dividedBy(BYTES_PER_SECOND), loop)));
    }

    /** A node that is about to depart cannot wait for a replica. It gives its hints to the others, and repair does the rest. */
    private boolean isLeaving() {
        return local.placement().metadata().hasHandedOver(self);
    }

    private static List<List<Bytes>> parcels(List<Bytes> records) {
        List<List<Bytes>> parcels = new ArrayList<>();
        long bytes = PARCEL_BYTES;
        for (Bytes record : records) {
            if (bytes >= PARCEL_BYTES) {
                parcels.add(new ArrayList<>());
                bytes = 0;
            }
            parcels.getLast().add(record);
            bytes += record.length();
        }
        return parcels;
    }
}
