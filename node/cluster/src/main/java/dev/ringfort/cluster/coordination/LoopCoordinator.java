package dev.ringfort.cluster.coordination;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataExchange;
import dev.ringfort.cluster.paxos.Instance;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.replica.Floors;
import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.cluster.replica.Replica;
import dev.ringfort.cluster.transaction.Claim;
import dev.ringfort.cluster.transaction.Errand;
import dev.ringfort.cluster.transaction.Journal;
import dev.ringfort.cluster.transaction.Keyed;
import dev.ringfort.cluster.transaction.Transaction;
import dev.ringfort.cluster.transaction.Turns;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The coordinator of one loop: it routes each request by the current placement, and again if that proves outdated. */
public final class LoopCoordinator implements Coordinator {
    private final Loop loop;
    private final LocalMetadata local;
    private final Dispatcher dispatcher;
    private final Rerouting rerouting;
    private final Writing writing;

    private final Proposer.Means means;
    private final Errands errands;
    private final Leader leader;

    /** What the coordinators of all of a node's loops have in common. */
    public record Shared(
            HostId self,
            Location here,
            LocalMetadata local,
            MetadataExchange exchange,
            Peers peers,
            Hints hints,
            Replica replica,
            Floors floors,
            Turns<Instance> proposing,
            Turns<Journal> leading,
            Doubts doubts) {}

    /** Reads a page that lies within one set of replicas. */
    private interface Reading {
        CompletableFuture<Page> from(Replicas replicas, Query query, Placement placement);
    }

    public LoopCoordinator(Shared node, Messenger messenger, Ports ports) {
        HostId self = node.self();
        this.loop = messenger.loop();
        this.local = node.local();
        this.dispatcher =
                new Dispatcher(self, node.here().datacenter(), messenger, node.peers(), node.hints(), ports.clock());
        this.rerouting = new Rerouting(node.exchange(), loop);
        this.writing = new Writing(
                dispatcher,
                local,
                rerouting,
                new LoggedBatches(self, node.here(), messenger, node.peers()),
                this,
                node.doubts());
        this.means =
                new Proposer.Means(dispatcher, writing, this, node.proposing(), loop, ports.clock(), ports.random());
        this.errands = new Errands(self, means, messenger);
        this.leader = new Leader(self, means, node.replica(), node.floors(), node.leading());
    }

    @Override
    public CompletableFuture<Void> write(List<Mutation> mutations, Consistency level) {
        return writing.write(mutations, level);
    }

    @Override
    public CompletableFuture<Void> writeLogged(List<Mutation> mutations, Consistency level) {
        return writing.writeLogged(mutations, level);
    }

    /** Completes once every replica that is up has the rows of a view. The others get hints. */
    public CompletableFuture<Void> writeThoroughly(List<Mutation> rows, long madeAt) {
        return writing.writeViews(rows, madeAt, replicas -> dispatcher.everyOneUp(replicas.writers()));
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
        return read(query, (replicas, part, placement) -> readFrom(replicas, part, level, placement));
    }

    /** The merge of every replica that is up, if those are most of them. */
    public CompletableFuture<Page> readThoroughly(Query query) {
        return read(
                query,
                (replicas, part, placement) -> replicas.readers().nodes().isEmpty()
                        ? completedFuture(Page.EMPTY)
                        : new RepairingRead(
                                        dispatcher,
                                        dispatcher.origin(placement),
                                        part,
                                        () -> dispatcher.everyOneUp(
                                                replicas.readers().nodes()))
                                .run());
    }

    @Override
    public CompletableFuture<Hits> search(Search search, Consistency level) {
        return rerouting.around(
                Futures.attempt(() -> dispatcher.search(search, level, local.placement())), _ -> search(search, level));
    }

    @Override
    public CompletableFuture<Bytes> transact(
            Transaction transaction, @Nullable Claim claim, Consistency serial, Consistency level) {
        Placement placement = local.placement();
        if (placement.of(transaction.table()) == null) {
            return failedFuture(new UnknownTableException(transaction.table()));
        }
        var journal = Journal.of(transaction.table(), transaction.key(), placement);
        var instance = new Instance(
                journal, serial == Consistency.LOCAL_QUORUM ? dispatcher.datacenter() : Instance.EVERYWHERE);
        return new Proposer(
                        means,
                        claim == null ? transaction : new Keyed(transaction, claim, journal, 0),
                        instance,
                        serial,
                        level)
                .run();
    }

    @Override
    public CompletableFuture<Void> lead(List<Errand> wanted, Consistency level) {
        return Futures.attempt(() -> errands.run(wanted, level));
    }

    /** For an errand that some coordinator has given to this node. */
    public CompletableFuture<LeadRequest.Answer> answer(LeadRequest request) {
        return leader.lead(request);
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

    private CompletableFuture<Page> read(Query query, Reading reading) {
        try {
            Placement placement = local.placement();
            Replicas replicas =
                    Dispatcher.replicasOf(query.table(), query.lowestKey().token(), placement);
            CompletableFuture<Page> page = switch (query.scope()) {
                case Scope.Key _ -> reading.from(replicas, query, placement);
                case Scope.Range(TokenRange wanted) -> scan(wanted, replicas, query, reading, placement);
            };
            return rerouting.around(page, _ -> read(query, reading));
        } catch (CoordinationException | UnknownTableException refused) {
            return failedFuture(refused);
        }
    }

    /** Reads no further than these replicas hold, and ends the page there so that the next goes to their neighbours. */
    private static CompletableFuture<Page> scan(
            TokenRange wanted, Replicas replicas, Query query, Reading reading, Placement placement) {
        Token start = Collections.max(List.of(wanted.start(), replicas.range().start()));
        Token end = Collections.min(List.of(wanted.end(), replicas.range().end()));
        if (start.compareTo(end) >= 0) {
            return completedFuture(Page.EMPTY);
        }
        return reading.from(replicas, query.within(new TokenRange(start, end)), placement)
                .thenApply(page -> page.end() != null || end.equals(wanted.end())
                        ? page
                        : new Page(page.data(), Position.past(end, query.direction())));
    }

    private CompletableFuture<Page> readFrom(Replicas replicas, Query query, Consistency level, Placement placement) {
        Origin origin = dispatcher.origin(placement);
        CompletableFuture<Page> read =
                new RepairingRead(dispatcher, origin, query, () -> dispatcher.forRead(replicas, level)).run();
        if (!Quota.readWritesBack(level, replicas, dispatcher.datacenter())) {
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
