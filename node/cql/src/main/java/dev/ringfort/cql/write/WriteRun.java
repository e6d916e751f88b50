package dev.ringfort.cql.write;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.Coordinator;
import dev.ringfort.cluster.transaction.Claim;
import dev.ringfort.cluster.transaction.Errand;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.type.Parts;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.plan.Execution;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One run of a write or a batch. It gathers what the statements write, and sends that the way that their kind needs. For
 * one thread.
 *
 * @param batch the kind of a BATCH message, if it is one
 */
public record WriteRun(Batch.@Nullable Kind batch, Execution execution, List<Bound> statements) {
    /** A statement with its values. */
    public record Bound(WriteStatement statement, Execution execution) {}

    public CompletableFuture<Result> run() {
        Consistency level = execution.writeConsistency();
        Writes writes = gather(new Writes(execution));
        Demands demands = writes.demands();
        demands.check();
        if (demands.counts() && level == Consistency.ANY) {
            throw new CqlException.Invalid(
                    "A counter is changed on a replica, which ANY does not need. Write at ONE or above.");
        }
        Claim claim = claim(demands);
        if (demands.conditions() != null
                || (claim != null && !execution.options().idempotency().available())) {
            return new SerialWrite(this, writes).run(claim, level);
        }
        if (!writes.readsLists()) {
            return send(writes, claim, level);
        }
        if (claim != null) {
            throw new CqlException.Invalid(
                    "Changing a list by index or value depends on what it holds, so its idempotency-mode cannot be available.");
        }
        if (level == Consistency.ANY) {
            throw new CqlException.Invalid(
                    "Changing a list by index or value reads it first, which ANY cannot do. Write at ONE or above.");
        }
        var result = new CompletableFuture<Result>();
        Futures.then(
                writes.readLists(query -> execution.context().coordinator().read(query, level))
                        .exceptionallyCompose(thrown -> failedFuture(execution.readFailure(Futures.cause(thrown))))
                        .thenCompose(_ -> send(writes, null, level)),
                result::complete,
                result::completeExceptionally);
        return result;
    }

    Writes gather(Writes writes) {
        if (batch != null) {
            writes.demands().markBatch(batch);
        }
        for (Bound bound : statements) {
            bound.statement().writing().addTo(writes, bound.execution(), writes.timestamp());
        }
        return writes;
    }

    /** Null if it has no key, or names no partition. */
    private @Nullable Claim claim(Demands demands) {
        Bytes key = demands.key();
        Demands.Place place = key == null ? null : demands.place();
        if (key == null || place == null) {
            return null;
        }
        if (!place.equals(gather(new Writes(execution)).demands().place())) {
            throw new CqlException.Invalid(
                    "An idempotency key holds within one partition, and a retry of this statement would name another. Choose the partition key in the client.");
        }
        return new Claim(
                key,
                fingerprint(),
                place.table().options().idempotencyWindowSeconds(),
                execution.context().clock().seconds());
    }

    /** Receipts hold it, so it must stay the same from release to release. */
    private Bytes fingerprint() {
        var out = new Encoder();
        for (Bound bound : statements) {
            Values values = bound.execution().values();
            out.uuid(UUID.nameUUIDFromBytes(Bytes.utf8(bound.statement().cql()).toArray()));
            var given = new Encoder();
            for (int i = 0; i < values.size(); i++) {
                Parts.write(values.get(i), given.bool(Values.isUnset(values.get(i))));
            }
            out.uuid(UUID.nameUUIDFromBytes(given.toBytes().toArray()));
        }
        return new Encoder()
                .uuid(UUID.nameUUIDFromBytes(out.toBytes().toArray()))
                .toBytes();
    }

    private CompletableFuture<Result> send(Writes writes, @Nullable Claim claim, Consistency level) {
        List<Mutation> mutations = writes.mutations();
        if (mutations.isEmpty()) {
            return completedFuture(Result.DONE);
        }
        Demands demands = writes.demands();
        Batch.Kind kind = demands.batch();
        if (kind != null) {
            BatchWarnings.give(kind, mutations, writes.bytes(), execution);
        }
        Coordinator coordinator = execution.context().coordinator();
        if (demands.counts() || claim != null) {
            int grace =
                    Objects.requireNonNull(demands.place()).table().options().gcGraceSeconds();
            List<Errand> errands = mutations.stream()
                    .flatMap(mutation -> mutation.updates().stream())
                    .map(update -> new Errand(update, demands.counts(), claim, grace))
                    .toList();
            return done(
                    coordinator.lead(errands, level == Consistency.ANY ? Consistency.ONE : level),
                    demands.counts() ? CqlException.WriteType.COUNTER : CqlException.WriteType.SIMPLE);
        }
        // One partition's updates are applied together anyway, and need no log.
        if (mutations.size() > 1 && kind == Batch.Kind.LOGGED) {
            return done(coordinator.writeLogged(mutations, level), CqlException.WriteType.BATCH);
        }
        return done(
                coordinator.write(mutations, level),
                mutations.size() == 1 ? CqlException.WriteType.SIMPLE : CqlException.WriteType.UNLOGGED_BATCH);
    }

    private CompletableFuture<Result> done(CompletableFuture<Void> written, CqlException.WriteType type) {
        var result = new CompletableFuture<Result>();
        Futures.then(
                written,
                _ -> result.complete(Result.DONE),
                thrown -> result.completeExceptionally(execution.writeFailure(thrown, type)));
        return result;
    }
}
