package dev.ringfort.cluster.coordination;

import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.cluster.replica.Reply;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.view.Projection;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Brings views up to date with one write to their base. Each replica says what the write replaced there, and the views get the
 * merge of all that. Of two writes that reach a replica, one thus shows the views both. Only its loop may touch it.
 */
final class Upkeep {
    private final Writing writing;
    private final List<Projection> views;
    private final Origin origin;
    private final Consistency level;
    private final Set<Update> versions;

    /** Whether it knows of more than it has written to the views. */
    private boolean owes;

    private boolean anyAnswered;
    private boolean settled;

    Upkeep(Writing writing, List<Projection> views, Origin origin, Mutation mutation, Consistency level) {
        this.writing = writing;
        this.views = views;
        this.origin = origin;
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

    /** Completes once the views have the write as well as the base has. One that fails may be on some replicas all the same. */
    CompletableFuture<Void> after(CompletableFuture<Void> written) {
        return written.whenComplete((_, failure) -> {
                    settled = true;
                    if (failure != null) {
                        Futures.forget(writeViews());
                    }
                    if (failure != null && !(Futures.cause(failure) instanceof OutdatedRoute)) {
                        doubt();
                    }
                })
                .thenCompose(_ -> writeViews());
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
            view.changes(known, origin.madeAt())
                    .forEach(row -> changes.addAll(row.mutations(view.view().id())));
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
