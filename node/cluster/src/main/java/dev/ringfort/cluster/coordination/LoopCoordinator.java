package dev.ringfort.cluster.coordination;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataExchange;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The coordinator of one loop: it routes each request by the current placement, and again if that proves outdated. */
public final class LoopCoordinator implements Coordinator {
    private final Loop loop;
    private final LocalMetadata local;
    private final Dispatcher dispatcher;
    private final Rerouting rerouting;
    private final Writing writing;

    public LoopCoordinator(
            HostId self,
            Location here,
            Messenger messenger,
            LocalMetadata local,
            MetadataExchange exchange,
            Peers peers,
            Hints hints,
            Clock clock) {
        this.loop = messenger.loop();
        this.local = local;
        this.dispatcher = new Dispatcher(self, here.datacenter(), messenger, peers, hints, clock);
        this.rerouting = new Rerouting(exchange, loop);
        this.writing = new Writing(dispatcher, local, rerouting, new LoggedBatches(self, here, messenger, peers));
    }

    @Override
    public CompletableFuture<Void> write(List<Mutation> mutations, Consistency level) {
        return writing.write(mutations, level);
    }

    @Override
    public CompletableFuture<Void> writeLogged(List<Mutation> mutations, Consistency level) {
        return writing.writeLogged(mutations, level);
    }

    /** Gives a replica its hints. Those for a range that it has left, or that is moving, go to all the range's replicas. */
    public CompletableFuture<Void> handOver(HostId replica, List<Mutation> hints, long madeAt) {
        return writing.handOver(replica, hints, madeAt);
    }

    /** Sends each part of a logged batch to all its replicas. One is enough, since repair spreads it from there. */
    public CompletableFuture<Void> finish(List<Mutation> batch, long madeAt) {
        return writing.finish(batch, madeAt);
    }

    @Override
    public CompletableFuture<Page> read(Query query, Consistency level) {
        try {
            Placement placement = local.placement();
            Replicas replicas =
                    Dispatcher.replicasOf(query.table(), query.lowestKey().token(), placement);
            CompletableFuture<Page> page = switch (query.scope()) {
                case Scope.Key _ -> readFrom(replicas, query, level, placement);
                case Scope.Range(TokenRange wanted) -> scan(wanted, replicas, query, level, placement);
            };
            return rerouting.around(page, _ -> read(query, level));
        } catch (CoordinationException | UnknownTableException refused) {
            return failedFuture(refused);
        }
    }

    @Override
    public CompletableFuture<Page> gather(Query query) {
        return dispatcher
                .gather(query, local.placement().metadata().members().keySet())
                .thenApply(pages -> new Reconciliation(pages, query.direction()).page());
    }

    public Loop loop() {
        return loop;
    }

    /** Reads no further than these replicas hold, and ends the page there so that the next goes to their neighbours. */
    private CompletableFuture<Page> scan(
            TokenRange wanted, Replicas replicas, Query query, Consistency level, Placement placement) {
        Token start = Collections.max(List.of(wanted.start(), replicas.range().start()));
        Token end = Collections.min(List.of(wanted.end(), replicas.range().end()));
        if (start.compareTo(end) >= 0) {
            return completedFuture(Page.EMPTY);
        }
        return readFrom(replicas, query.within(new TokenRange(start, end)), level, placement)
                .thenApply(page -> page.end() != null || end.equals(wanted.end())
                        ? page
                        : new Page(page.data(), Position.past(end, query.direction())));
    }

    private CompletableFuture<Page> readFrom(Replicas replicas, Query query, Consistency level, Placement placement) {
        Origin origin = dispatcher.origin(placement);
        CompletableFuture<Page> read =
                new RepairingRead(dispatcher, origin, query, () -> dispatcher.forRead(replicas, level)).run();
        if (level == Consistency.ONE || level == Consistency.LOCAL_ONE || !dispatcher.movesUnder(level, replicas)) {
            return read;
        }
        // A write that never completed may be on a quorum of one placement alone. Once it has been read it must stay
        // visible when reads switch to the other, so it is written to both.
        return read.thenCompose(page -> {
            if (page.data().isEmpty()) {
                return completedFuture(page);
            }
            Mutation seen = Mutation.of(query.table(), Reconciliation.inForwardOrder(page, query.direction()));
            return RepairingRead.asRead(dispatcher.copy(origin, seen, dispatcher.forWrite(replicas, level)), level)
                    .thenApply(_ -> page);
        });
    }
}
