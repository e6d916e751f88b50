package dev.ringfort.cluster.replica;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Nothing;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataExchange;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.Part;
import dev.ringfort.storage.store.Store;
import dev.ringfort.storage.store.WriteRefusedException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;

/** Answers coordinators, this node's own included, on whichever loop they ask. */
public final class Replica {
    /** How long a coordinator waits for a replica. */
    public static final Duration TIMEOUT = Duration.ofSeconds(5);

    /**
     * Once a replica has answered this, it refuses whatever was routed before the stamp's placement or its views, and every such
     * write that it ever acknowledges is visible to reads.
     */
    public static final Verb<Stamp, Nothing> FENCE =
            new Verb<>(Verb.Code.FENCE, Stamp.CODEC, Codec.NOTHING, Duration.ofSeconds(30));

    private final HostId self;
    private final Store store;
    private final LocalMetadata local;
    private final MetadataExchange exchange;
    private final Floors floors;
    private final Intake intake;
    private final Recall recall;

    public Replica(
            HostId self, Store store, LocalMetadata local, MetadataExchange exchange, Floors floors, Intake intake) {
        this.floors = floors;
        this.self = self;
        this.store = store;
        this.local = local;
        this.exchange = exchange;
        this.intake = intake;
        this.recall = new Recall(store);
    }

    public void answerOn(Switchboard switchboard) {
        switchboard.handle(WriteRequest.VERB, this::write);
        switchboard.handle(WriteRequest.REPLACE, this::replace);
        switchboard.handle(ReadRequest.VERB, this::read);
        switchboard.handle(SearchRequest.VERB, this::search);
        switchboard.handle(SalvageRequest.VERB, this::salvage);
        switchboard.handle(FENCE, this::fence);
    }

    CompletableFuture<Reply> write(WriteRequest request, Loop loop) {
        Stamp routedBy = request.origin().routedBy();
        if (isBehind(routedBy)) {
            return exchange.catchUp(routedBy, loop).thenCompose(_ -> write(request, loop));
        }
        if (isOutdated(routedBy) || mayMissViews(routedBy, request.mutation())) {
            return completedFuture(outdated());
        }
        CallException tooOld = floors.refusal(request.origin());
        if (tooOld != null) {
            return failedFuture(tooOld);
        }
        return store.write(floors.dated(request), loop).handle((_, failure) -> {
            if (failure == null) {
                return Reply.DONE;
            }
            throw Futures.cause(failure) instanceof WriteRefusedException refusal
                    ? CallException.refused(CallException.describe(refusal))
                    : new CompletionException(Futures.cause(failure));
        });
    }

    CompletableFuture<Reply> replace(WriteRequest request, Loop loop) {
        Origin origin = request.origin();
        if (isBehind(origin.routedBy())) {
            return exchange.catchUp(origin.routedBy(), loop).thenCompose(_ -> replace(request, loop));
        }
        Placement placement = local.placement();
        List<Update> viewed = request.mutation().updates().stream()
                .filter(update -> !placement.viewsOf(update.table()).isEmpty())
                .toList();
        return recall.around(viewed, origin.madeAt(), loop, () -> write(request, loop));
    }

    CompletableFuture<Reply> read(ReadRequest request, Loop loop) {
        return read(
                request.routedBy(),
                request.query(),
                Part.WHOLE,
                loop,
                request.digestOnly() ? page -> new Reply.Digest(page.digest()) : Reply.Data::new);
    }

    private CompletableFuture<Reply> salvage(SalvageRequest request, Loop loop) {
        Query query = request.query();
        return query.scope() instanceof Scope.Range(TokenRange range)
                        && store.maintenance().hasLoss(query.table(), range)
                ? read(
                        request.routedBy(),
                        query,
                        request.repairedToo() ? Part.READABLE : Part.UNREPAIRED,
                        loop,
                        Reply.Remains::new)
                : read(request.routedBy(), query, Part.WHOLE, loop, Reply.Data::new);
    }

    private CompletableFuture<Reply> read(
            Stamp routedBy, Query query, Part part, Loop loop, Function<Page, Reply> reply) {
        if (isBehind(routedBy)) {
            return exchange.catchUp(routedBy, loop).thenCompose(_ -> read(routedBy, query, part, loop, reply));
        }
        return answer(store.read(query, part, loop), routedBy, query.table(), reply);
    }

    private CompletableFuture<Reply> search(SearchRequest request, Loop loop) {
        Search search = request.search();
        return isBehind(request.routedBy())
                ? exchange.catchUp(request.routedBy(), loop).thenCompose(_ -> search(request, loop))
                : answer(store.search(search, loop), request.routedBy(), search.table(), Reply.Found::new);
    }

    /** The route is checked after the read, because the range or the table may be dropped while it runs. */
    private <T> CompletableFuture<Reply> answer(
            CompletableFuture<T> read, Stamp routedBy, TableId table, Function<T, Reply> reply) {
        return read.handle((found, failure) -> {
            if (isOutdated(routedBy) || local.placement().of(table) == null) {
                return outdated();
            }
            if (failure != null) {
                throw new CompletionException(Futures.cause(failure));
            }
            return reply.apply(found);
        });
    }

    private CompletableFuture<Nothing> fence(Stamp stamp, Loop loop) {
        return exchange.catchUp(stamp, loop)
                .thenCompose(_ -> intake.drained())
                .thenApply(_ -> Nothing.NOTHING)
                .whenCompleteAsync((_, _) -> {}, loop);
    }

    private boolean isBehind(Stamp routedBy) {
        return local.epoch().isBefore(routedBy.epoch());
    }

    private boolean isOutdated(Stamp routedBy) {
        return routedBy.epoch().isBefore(local.placement().metadata().placementEpoch());
    }

    /** Its sender writes to the views, and so must know them as they are. */
    private boolean mayMissViews(Stamp routedBy, Mutation mutation) {
        Placement placement = local.placement();
        return routedBy.epoch().isBefore(placement.metadata().schemaEpoch())
                && mutation.updates().stream()
                        .anyMatch(update -> !placement.viewsOf(update.table()).isEmpty());
    }

    private Reply outdated() {
        return new Reply.Outdated(new Stamp(self, local.epoch()));
    }
}
