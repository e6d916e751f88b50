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
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Routes one loop's writes by the current placement, and again if that proves outdated. Only that loop may touch it. */
record Writing(Dispatcher dispatcher, LocalMetadata local, Rerouting rerouting, LoggedBatches batches) {
    CompletableFuture<Void> write(List<Mutation> mutations, Consistency level) {
        Placement placement = local.placement();
        return write(mutations, level, dispatcher.origin(placement), placement);
    }

    CompletableFuture<Void> writeLogged(List<Mutation> mutations, Consistency level) {
        Placement placement = local.placement();
        Origin origin = dispatcher.origin(placement);
        return Futures.attempt(() -> {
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
        Tally tally = dispatcher.tally(level, replicas.writers(), both).onceMet(wanted, whenMet);
        Function<OutdatedRoute, CompletableFuture<Void>> again = _ -> commit(mutation, madeAt, serial, level, whenMet);
        return rerouting.around(
                dispatcher.write(
                        dispatcher.origin(placement, madeAt),
                        mutation,
                        tally,
                        outdated -> Futures.forget(rerouting.after(outdated, again))),
                again);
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
        return Futures.all(List.of(given, finish(moved, madeAt)));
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

    CompletableFuture<Void> send(Origin origin, Mutation mutation, Tally tally) {
        Function<OutdatedRoute, CompletableFuture<Void>> again =
                outdated -> writeAgain(List.of(mutation), tally.level(), origin.madeAt(), _ -> outdated.otherwise);
        // The client has its answer by then, but the replica that refused should not go without the write.
        Consumer<OutdatedRoute> whenLate = outdated -> Futures.forget(rerouting.after(outdated, again));
        return rerouting.around(dispatcher.write(origin, mutation, tally, whenLate), again);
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
