package dev.ringfort.cluster.healing;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.coordination.Reconciliation;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.cluster.replica.Reply;
import dev.ringfort.cluster.replica.SalvageRequest;
import dev.ringfort.cluster.replica.WriteRequest;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Copies one range of a table from all its other replicas to this node, page by page. It needs every one of them, since
 * any may be alone in holding an acknowledged write. Only the messenger's loop may touch it.
 */
final class Refill {
    private final Messenger messenger;
    private final Stamp stamp;
    private final Clock clock;
    private final Replicas replicas;
    private final List<Owner> others;
    private Query query;
    private int pages;

    /** @param stamp of this node */
    Refill(Messenger messenger, Stamp stamp, Clock clock, Replicas replicas, TableId table, TokenRange range) {
        this.clock = clock;
        this.messenger = messenger;
        this.stamp = stamp;
        this.replicas = replicas;
        others = replicas.writers().stream()
                .filter(owner -> !owner.id().equals(stamp.holder()))
                .toList();
        // Nothing is counted, so it does not matter as of when cells are live.
        query = Query.everything(table, new Scope.Range(range), 0);
    }

    int pages() {
        return pages;
    }

    /** Fails with a {@link NotHealedException} unless some replica is intact. One that is not up may be in an old folder. */
    CompletableFuture<Void> fromIntact(Predicate<HostId> isUp) {
        List<HostId> down = others.stream().map(Owner::id).filter(isUp.negate()).toList();
        if (!down.isEmpty()) {
            return failedFuture(new NotHealedException("these replicas are down: " + down, false));
        }
        return Futures.repeat(messenger.loop(), () -> copyPage(false));
    }

    /** Takes whatever the others can still read, so that accepting the loss here costs nothing that they have. */
    CompletableFuture<Void> fromRemains() {
        return others.isEmpty() ? Futures.done() : Futures.repeat(messenger.loop(), () -> copyPage(true));
    }

    /** Gives whether there is more. */
    private CompletableFuture<Boolean> copyPage(boolean anyRemains) {
        var origin = new Origin(stamp, clock.seconds());
        var request = new SalvageRequest(stamp, query, anyRemains);
        List<CompletableFuture<Reply>> replies = others.stream()
                .map(other -> messenger.ask(other.id(), SalvageRequest.VERB, request))
                .toList();
        return Futures.all(replies).thenCompose(_ -> {
            List<Page> found =
                    replies.stream().map(reply -> pageOf(reply.resultNow())).toList();
            if (!anyRemains
                    && IntStream.range(0, others.size())
                            .noneMatch(
                                    i -> isIntact(others.get(i), replies.get(i).resultNow()))) {
                throw new NotHealedException("no other replica has the range intact", true);
            }
            Page merged = new Reconciliation(found, query.direction()).page();
            return store(origin, merged.data()).thenApply(_ -> goOnAfter(merged));
        });
    }

    private CompletableFuture<Void> store(Origin origin, Chunk data) {
        if (data.isEmpty()) {
            return Futures.done();
        }
        pages++;
        return messenger
                .ask(stamp.holder(), WriteRequest.VERB, new WriteRequest(origin, Mutation.of(query.table(), data)))
                .thenAccept(reply -> {
                    if (reply instanceof Reply.Outdated) {
                        throw moved();
                    }
                });
    }

    private boolean goOnAfter(Page page) {
        if (page.end() != null) {
            query = query.resumed(page.end(), query.wantedRows());
        }
        return page.end() != null;
    }

    /** A newcomer to a moving range may not have all of it yet. */
    private boolean isIntact(Owner replica, Reply reply) {
        return reply instanceof Reply.Data
                && (replicas.before().nodes().contains(replica)
                        || replicas.readers().nodes().contains(replica));
    }

    private static Page pageOf(Reply reply) {
        return switch (reply) {
            case Reply.Data(Page page) -> page;
            case Reply.Remains(Page page) -> page;
            default -> throw moved();
        };
    }

    private static NotHealedException moved() {
        return new NotHealedException("the range has moved meanwhile", false);
    }
}
