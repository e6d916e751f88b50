package dev.ringfort.cluster.coordination;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.view.Projection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Routes one loop's writes by the current placement, and again if that proves outdated. Only that loop may touch it. */
record Writing(
        Dispatcher dispatcher,
        LocalMetadata local,
        Rerouting rerouting,
        LoggedBatches batches,
        Coordinator reader,
        Doubts doubts) {
    /** A deletion of a range can change thousands of rows of a view, which must not all wait in the replicas' queues. */
    private static final int VIEW_WRITES_AT_ONCE = 128;

    CompletableFuture<Void> write(List<Mutation> mutations, Consistency level) {
        Placement placement = local.placement();
        return placement.hasViews()
                ? Futures.attempt(() -> {
                    requireRoomInViews(mutations, placement);
                    return write(mutations, level, dispatcher.origin(placement), placement);
                })
                : write(mutations, level, dispatcher.origin(placement), placement);
    }

    CompletableFuture<Void> writeLogged(List<Mutation> mutations, Consistency level) {
        Placement placement = local.placement();
        Origin origin = dispatcher.origin(placement);
        return Futures.attempt(() -> {
            requireRoomInViews(mutations, placement);
            // Nothing may be logged if any part is unavailable.
            mutations.forEach(each -> route(each, level, placement));
            return batches.write(
                    origin,
                    mutations,
                    level,
                    placement.metadata(),
                    () -> writeAgain(
                            mutations,
                            level,
                            origin.madeAt(),
                            few -> new CoordinationException.WriteTimeout(level, few.required(), 0)));
        });
    }

    /** Completes once a chosen proposal is on a quorum and at the level. Runs {@code whenMet} as soon as it is the latter. */
    CompletableFuture<Void> commit(
            Mutation mutation, long madeAt, Consistency serial, Consistency level, Runnable whenMet) {
        // The acceptors have it on their disks, which is all that ANY asks.
        if (level == Consistency.ANY) {
            whenMet.run();
            return commit(mutation, madeAt, serial, serial, () -> {});
        }
        Placement placement = local.placement();
        Replicas replicas = replicasOf(mutation, placement);
        List<Quota> wanted = dispatcher.quotas(replicas, level);
        List<Quota> both = new ArrayList<>(wanted);
        both.addAll(dispatcher.quotas(replicas, serial));
        Origin origin = dispatcher.origin(placement, madeAt);
        Upkeep upkeep = upkeepOf(origin, mutation, level);
        Tally tally =
                dispatcher.tally(level, replicas.writers(), both).onceMet(wanted, upkeep == null ? whenMet : () -> {});
        Function<OutdatedRoute, CompletableFuture<Void>> again = _ -> commit(mutation, madeAt, serial, level, whenMet);
        return rerouting.around(
                dispatcher
                        .write(
                                origin,
                                mutation,
                                tally,
                                upkeep,
                                outdated -> Futures.forget(rerouting.after(outdated, again)))
                        .thenRun(whenMet),
                again);
    }

    /**
     * Writes rows of views. Their base has the write by now, so it is not made to fail for want of their replicas: those get hints.
     * Views that are gone are left out.
     */
    CompletableFuture<Void> writeViews(List<Mutation> rows, Consistency level, long madeAt) {
        return writeViews(rows, madeAt, replicas -> {
            try {
                return dispatcher.forWrite(replicas, level);
            } catch (CoordinationException.Unavailable few) {
                return dispatcher.forWrite(replicas, Consistency.ANY);
            }
        });
    }

    CompletableFuture<Void> writeViews(List<Mutation> rows, long madeAt, Function<Replicas, Tally> tally) {
        return Futures.inGroups(
                rerouting.loop(),
                rows,
                VIEW_WRITES_AT_ONCE,
                row -> Futures.attempt(() -> {
                            Placement placement = local.placement();
                            return send(
                                    dispatcher.origin(placement, madeAt),
                                    row,
                                    tally.apply(replicasOf(row, placement)),
                                    null);
                        })
                        .exceptionallyCompose(failure -> Futures.cause(failure) instanceof UnknownTableException
                                ? Futures.done()
                                : failedFuture(failure)));
    }

    long now() {
        return dispatcher.origin(local.placement()).madeAt();
    }

    /** Null if the write changes no view. */
    @Nullable
    Upkeep upkeepOf(Origin origin, Mutation mutation, Consistency level) {
        Placement placement = local.placement();
        if (!placement.hasViews()) {
            return null;
        }
        List<Projection> touched = new ArrayList<>(1);
        for (Update update : mutation.updates()) {
            for (Projection view : placement.viewsOf(update.table())) {
                if (!touched.contains(view) && view.isTouchedBy(update.data())) {
                    touched.add(view);
                }
            }
        }
        return touched.isEmpty() ? null : new Upkeep(this, touched, origin, mutation, level);
    }

    CompletableFuture<Void> finish(List<Mutation> batch, long madeAt) {
        Placement placement = local.placement();
        Origin origin = dispatcher.origin(placement, madeAt);
        return Futures.all(existing(batch, placement).stream()
                .map(each -> write(List.of(each), Consistency.ONE, origin, placement))
                .toList());
    }

    CompletableFuture<Void> handOver(HostId replica, List<Mutation> hints, long madeAt) {
        Placement placement = local.placement();
        List<Update> its = new ArrayList<>();
        List<Mutation> moved = new ArrayList<>();
        for (Mutation hint : existing(hints, placement)) {
            Replicas replicas = replicasOf(hint, placement);
            if (replicas.includes(replica) && !replicas.isMoving()) {
                its.addAll(hint.updates());
            } else {
                moved.add(hint);
            }
        }
        CompletableFuture<Void> given = its.isEmpty()
                ? Futures.done()
                : Futures.attempt(() -> dispatcher.copy(
                        dispatcher.origin(placement, madeAt),
                        new Mutation(its),
                        dispatcher.everyOneOf(
                                List.of(placement.metadata().member(replica).asOwner()))));
        // The replica may have had another write, or this one without its answer arriving.
        Runnable doubt = () -> its.stream()
                .map(Update::table)
                .filter(table -> !placement.viewsOf(table).isEmpty())
                .forEach(doubts::raise);
        return Futures.all(List.of(given.thenRun(doubt), finish(moved, madeAt)));
    }

    private CompletableFuture<Void> write(
            List<Mutation> mutations, Consistency level, Origin origin, Placement placement) {
        try {
            if (mutations.size() == 1) {
                return send(origin, mutations.getFirst(), route(mutations.getFirst(), level, placement));
            }
            List<Tally> tallies = mutations.stream()
                    .map(each -> route(each, level, placement))
                    .toList();
            return Futures.all(IntStream.range(0, mutations.size())
                    .mapToObj(i -> send(origin, mutations.get(i), tallies.get(i)))
                    .toList());
        } catch (CoordinationException | UnknownTableException refused) {
            return failedFuture(refused);
        }
    }

    private CompletableFuture<Void> send(Origin origin, Mutation mutation, Tally tally) {
        return send(origin, mutation, tally, upkeepOf(origin, mutation, tally.level()));
    }

    CompletableFuture<Void> send(Origin origin, Mutation mutation, Tally tally, @Nullable Upkeep upkeep) {
        Function<OutdatedRoute, CompletableFuture<Void>> again =
                outdated -> writeAgain(List.of(mutation), tally.level(), origin.madeAt(), _ -> outdated.otherwise);
        // The client has its answer by then, but the replica that refused should not go without the write.
        Consumer<OutdatedRoute> whenLate = outdated -> Futures.forget(rerouting.after(outdated, again));
        return rerouting.around(dispatcher.write(origin, mutation, tally, upkeep, whenLate), again);
    }

    /** Some node has the write by now, so a try that finds too few up must not say Unavailable. */
    private CompletableFuture<Void> writeAgain(
            List<Mutation> mutations, Consistency level, long madeAt, UnaryOperator<CoordinationException> instead) {
        Placement placement = local.placement();
        return write(mutations, level, dispatcher.origin(placement, madeAt), placement)
                .exceptionallyCompose(failure -> failedFuture(
                        Futures.cause(failure) instanceof CoordinationException.Unavailable few
                                ? instead.apply(few)
                                : failure));
    }

    @CanIgnoreReturnValue
    private Tally route(Mutation mutation, Consistency level, Placement placement) {
        return dispatcher.forWrite(replicasOf(mutation, placement), level);
    }

    private static void requireRoomInViews(List<Mutation> mutations, Placement placement) {
        mutations.forEach(mutation -> mutation.updates().forEach(placement::requireRoomInViews));
    }

    private static Replicas replicasOf(Mutation mutation, Placement placement) {
        Update first = mutation.updates().getFirst();
        return Dispatcher.replicasOf(first.table(), first.data().firstToken(), placement);
    }

    /** Without the updates to tables that have since been dropped or truncated. */
    private static List<Mutation> existing(List<Mutation> mutations, Placement placement) {
        return mutations.stream()
                .map(mutation -> mutation.updates().stream()
                        .filter(update -> placement.of(update.table()) != null)
                        .toList())
                .filter(updates -> !updates.isEmpty())
                .map(Mutation::new)
                .toList();
    }
}
