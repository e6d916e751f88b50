package dev.ringfort.cql.write;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.Coordinator;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.plan.Execution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gathers the writes of one request, and sends those for each partition as one mutation. For one thread. */
public final class Writes {
    private static final Comparator<Piece> BY_PARTITION = Comparator.<Piece, String>comparing(
                    piece -> piece.table().keyspace())
            .thenComparing(Piece::key);

    private record Piece(Table table, PartitionKey key, Chunk data) {}

    private final Execution execution;
    private final Consistency consistency;
    private final List<Piece> pieces = new ArrayList<>(1);
    private final long timestamp;
    private long bytes;
    private int partitionsNamed;
    private int statements;
    private Batch.@Nullable Kind batch;
    private @Nullable ListReads listReads;

    public Writes(Execution execution) {
        this.execution = execution;
        this.consistency = execution.writeConsistency();
        long given = execution.options().timestamp();
        this.timestamp =
                given == Options.ABSENT ? execution.context().timestamps().next() : given;
    }

    /** The client's timestamp for the request, or else a new one of this node's. */
    public long timestamp() {
        return timestamp;
    }

    /** Says that the request is a batch, which cannot hold another. */
    public void markBatch(Batch.Kind kind) {
        if (batch != null) {
            throw new CqlException.Invalid("A batch cannot hold another batch. Add its statements one by one.");
        }
        batch = kind;
    }

    int nextStatement() {
        return statements++;
    }

    /** Where a statement waits that can say what it writes only once its lists are read. */
    ListReads listReads() {
        if (listReads == null) {
            listReads = new ListReads(execution);
        }
        return listReads;
    }

    void add(Table table, PartitionKey key, Chunk data) {
        if (++partitionsNamed > Limits.WRITE_PARTITIONS) {
            throw new CqlException.Invalid(
                    "The statements of the batch name more than " + Limits.WRITE_PARTITIONS + " partitions. Split it.");
        }
        bytes += data.bytes().length();
        long limit = Math.min(Limits.WRITE_BYTES, 4L * execution.context().largestWrite());
        if (bytes > limit) {
            throw new CqlException.Invalid("The request writes more than the limit of " + limit + " bytes. Split it.");
        }
        if (!data.isEmpty()) {
            pieces.add(new Piece(table, key, data));
        }
    }

    /** For a write that is still being put together, so that it cannot grow without bound. */
    static void requireMutationSize(long size) {
        requireMutationSize(size, Mutation.LARGEST);
    }

    private static void requireMutationSize(long size, int limit) {
        if (size > limit) {
            throw new CqlException.Invalid("The request writes more than the limit of " + limit
                    + " bytes to one partition. Split it, or its values"
                    + (limit < Mutation.LARGEST ? ", or give the nodes more --memory." : "."));
        }
    }

    public CompletableFuture<Result> send() {
        if (listReads == null) {
            return write();
        }
        var result = new CompletableFuture<Result>();
        Futures.then(listReads.run().thenCompose(_ -> write()), result::complete, result::completeExceptionally);
        return result;
    }

    private CompletableFuture<Result> write() {
        if (pieces.isEmpty()) {
            return completedFuture(Result.DONE);
        }
        List<Mutation> mutations = mutations();
        if (batch != null) {
            BatchWarnings.give(batch, mutations, bytes, execution);
        }
        // One partition's updates are applied together anyway, and need no log.
        var writeType = mutations.size() == 1
                ? CqlException.WriteType.SIMPLE
                : batch == Batch.Kind.LOGGED ? CqlException.WriteType.BATCH : CqlException.WriteType.UNLOGGED_BATCH;
        Coordinator coordinator = execution.context().coordinator();
        var result = new CompletableFuture<Result>();
        Futures.then(
                writeType == CqlException.WriteType.BATCH
                        ? coordinator.writeLogged(mutations, consistency)
                        : coordinator.write(mutations, consistency),
                _ -> result.complete(Result.DONE),
                thrown -> result.completeExceptionally(execution.writeFailure(thrown, writeType)));
        return result;
    }

    private List<Mutation> mutations() {
        if (pieces.size() == 1) {
            requireMutationSize(bytes, execution.context().largestWrite());
            return List.of(Mutation.of(
                    pieces.getFirst().table().id(), pieces.getFirst().data()));
        }
        SortedMap<Piece, SortedMap<TableId, List<Chunk>>> partitions = new TreeMap<>(BY_PARTITION);
        for (Piece piece : pieces) {
            partitions
                    .computeIfAbsent(piece, _ -> new TreeMap<>())
                    .computeIfAbsent(piece.table().id(), _ -> new ArrayList<>())
                    .add(piece.data());
        }
        return partitions.values().stream().map(this::mutation).toList();
    }

    private Mutation mutation(SortedMap<TableId, List<Chunk>> tables) {
        List<Update> updates = new ArrayList<>();
        tables.forEach((table, chunks) -> updates.add(new Update(table, merge(chunks))));
        requireMutationSize(
                updates.stream()
                        .mapToLong(update -> update.data().bytes().length())
                        .sum(),
                execution.context().largestWrite());
        return new Mutation(updates);
    }

    /** By halves, since one merge of them all would look at every chunk for every row. */
    private static Chunk merge(List<Chunk> chunks) {
        if (chunks.size() == 1) {
            return chunks.getFirst();
        }
        Chunk first = merge(chunks.subList(0, chunks.size() / 2));
        Chunk second = merge(chunks.subList(chunks.size() / 2, chunks.size()));
        return Chunk.of(Merge.partitions(List.of(first.partitions(), second.partitions()), Direction.FORWARD));
    }
}
