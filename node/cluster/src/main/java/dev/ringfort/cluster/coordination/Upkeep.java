package dev.ringfort.cluster.coordination;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.cluster.replica.Redating;
import dev.ringfort.cluster.replica.Reply;
import dev.ringfort.cluster.replica.WriteRequest;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.view.LoneRow;
import dev.ringfort.core.view.Projection;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Brings views up to date with one write to their base. Each replica says what the write replaced there, and the views get the
 * merge of all that. Of two writes that reach a replica, one thus shows the views both. Only its loop may touch it.
 */
final class Upkeep {
    private final Writing writing;
    private final List<Projection> views;
    private final Origin origin;
    private final Mutation mutation;
    private final Consistency level;
    private final Set<Update> versions;

    /** Whether it knows of more than it has written to the views. */
    private boolean owes;

    private boolean anyAnswered;
    private boolean settled;
    private @Nullable CompletableFuture<Void> sweep;

    Upkeep(Writing writing, List<Projection> views, Origin origin, Mutation mutation, Consistency level) {
        this.writing = writing;
        this.views = views;
        this.origin = origin;
        this.mutation = mutation;
        this.level = level;
        versions = new LinkedHashSet<>(mutation.updates());
    }

    /** A replica that answers after the level is met may be alone in having had some earlier write. */
    void heard(Reply.Replaced reply) {
        owes |= versions.addAll(reply.former()) || !anyAnswered;
        anyAnswered = true;
        if (!reply.whole()) {
            doubt();
        }
        if (settled) {
            Futures.forget(writeViews());
        }
    }

    /**
     * For a replica that has found the write {@link Reply.TooWide}: has the views swept, once, and gives what to send that replica
     * then. It does not fail, so that a view cannot keep a write from its base.
     */
    CompletableFuture<WriteRequest> afterSweep() {
        if (sweep == null) {
            var done = new CompletableFuture<Void>();
            sweep = done;
            writing.doubts().beginSweep();
            Futures.then(
                    Futures.all(mutation.updates().stream().map(this::sweep).toList()),
                    done::complete,
                    done::completeExceptionally);
            if (settled) {
                endSweep();
            }
        }
        return sweep.handle((_, _) -> renewed());
    }

    /** Completes once the views have the write as well as the base has. One that fails may be on some replicas all the same. */
    CompletableFuture<Void> after(CompletableFuture<Void> written) {
        return written.whenComplete((_, failure) -> {
                    settled = true;
                    endSweep();
                    if (failure != null) {
                        Futures.forget(writeViews());
                    }
                    if (failure != null && !(Futures.cause(failure) instanceof OutdatedRoute)) {
                        doubt();
                    }
                })
                .thenCompose(_ -> writeViews())
                .thenCompose(_ -> sweep == null
                        ? Futures.done()
                        : sweep.exceptionallyCompose(failure ->
                                failedFuture(CoordinationException.WriteTimeout.after(Futures.cause(failure), level))));
    }

    private CompletableFuture<Void> sweep(Update update) {
        List<Projection> own = views.stream()
                .filter(view -> view.base().id().equals(update.table()))
                .toList();
        return own.isEmpty() ? Futures.done() : new Sweep(writing, own, update, level).run();
    }

    /** Another write may have reached a row after the sweep had passed it. */
    private void endSweep() {
        if (sweep != null) {
            Futures.forget(sweep.whenComplete((_, _) -> {
                writing.doubts().endSweep();
                doubt();
            }));
        }
    }

    /** A sweep can take longer than a write may be on its way. It brings nothing back by counting as new if it only deletes, or while no later delete can have been purged. */
    private WriteRequest renewed() {
        boolean onlyDeletes = mutation.updates().stream()
                .allMatch(update -> requireNonNull(update.data().partitions().next())
                                .statics()
                                .isEmpty()
                        && LoneRow.in(update.data().partitions()).stream().noneMatch(LoneRow::hasValues));
        long now = writing.now();
        boolean withinGrace = views.stream()
                .allMatch(view -> now - origin.madeAt() < view.base().options().gcGraceSeconds() / 2);
        return onlyDeletes || withinGrace
                ? new WriteRequest(new Origin(origin.routedBy(), now), new Redating(now).of(mutation))
                : new WriteRequest(origin, mutation);
    }

    private CompletableFuture<Void> writeViews() {
        if (!owes) {
            return Futures.done();
        }
        owes = false;
        List<Mutation> changes = new ArrayList<>();
        for (Projection view : views) {
            List<Chunk> known = versions.stream()
                    .filter(update -> update.table().equals(view.base().id()))
                    .map(Update::data)
                    .toList();
            changes.addAll(view.mutations(known, origin.madeAt()));
        }
        return writing.writeViews(changes, level, origin.madeAt()).whenComplete((_, failure) -> {
            if (failure != null) {
                doubt();
            }
        });
    }

    private void doubt() {
        views.forEach(view -> writing.doubts().raise(view.base().id()));
    }
}
