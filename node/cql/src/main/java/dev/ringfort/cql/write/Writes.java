package dev.ringfort.cql.write;

import dev.ringfort.cluster.transaction.Snapshot;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.where.Where;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gathers the writes of one request into a mutation for each partition. For one thread. */
public final class Writes {
    private static final Comparator<Piece> BY_PARTITION = Comparator.<Piece, String>comparing(
                    piece -> piece.table().keyspace())
            .thenComparing(Piece::key);

    private record Piece(Table table, PartitionKey key, Chunk data) {}

    private final Execution execution;
    private final List<Piece> pieces = new ArrayList<>(1);
    private final Demands demands;

    /** What a first run has found, if this one is for a ballot of Paxos. */
    private final @Nullable Demands surveyed;

    private final long timestamp;
    private long bytes;
    private int partitionsNamed;
    private int statements;
    private @Nullable ListReads listReads;

    /** With the client's timestamp, or else a new one of this node's. */
    Writes(Execution execution) {
        this(
                execution,
                execution.options().timestamp() == Options.ABSENT
                        ? execution.context().timestamps().next()
                        : execution.options().timestamp(),
                null);
    }

    Writes(Execution execution, long timestamp, @Nullable Demands surveyed) {
        this.execution = execution;
        this.demands = new Demands(execution);
        this.timestamp = timestamp;
        this.surveyed = surveyed;
    }

    long timestamp() {
        return timestamp;
    }

    long bytes() {
        return bytes;
    }

    Demands demands() {
        return demands;
    }

    boolean isConditional() {
        return surveyed != null && surveyed.conditions() != null;
    }

    /** A transaction stays in the partition of its first run, even if a function such as uuid() names it. */
    List<PartitionKey> partitions(Where where, Execution values) {
        List<PartitionKey> named = where.keys(values);
        return surveyed == null || named.isEmpty()
                ? named
                : List.of(Objects.requireNonNull(surveyed.place()).key());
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

    boolean readsLists() {
        return listReads != null;
    }

    /** Completes once the statements that wait for their lists have added their writes too. */
    CompletableFuture<Void> readLists(Snapshot source) {
        return listReads == null ? Futures.done() : listReads.run(source);
    }

    List<Mutation> mutations() {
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
