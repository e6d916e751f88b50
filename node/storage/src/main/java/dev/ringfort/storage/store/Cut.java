package dev.ringfort.storage.store;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Purge;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.sstable.Access;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as it stood at one moment, for a repair to compare with other replicas. While it is open, no compaction mixes
 * its unrepaired runs with later writes. A table has one at most. Safe on any thread; no method waits.
 */
public final class Cut implements AutoCloseable {
    /**
     * What of the cut to look at.
     *
     * @param repairedToo if not, the work follows what was written since the last repair
     * @param purgeBefore tombstones from before this second are left out of repaired data, as some replica may have
     *     purged them
     */
    public record View(boolean repairedToo, long purgeBefore) {
        public void encode(Encoder out) {
            out.bool(repairedToo).i64(purgeBefore);
        }

        public static View decode(Decoder in) {
            return new View(in.bool(), in.i64());
        }
    }

    /** Estimates in bytes before compression, which are zero only if there is nothing. */
    public record Size(long unrepaired, long total) {
        public Size max(Size other) {
            return new Size(Math.max(unrepaired, other.unrepaired), Math.max(total, other.total));
        }

        public void encode(Encoder out) {
            out.varint(unrepaired).varint(total);
        }

        public static Size decode(Decoder in) {
            return new Size(in.varint(), in.varint());
        }
    }

    private final StoredTable table;
    private final LogPosition upTo;
    private final Repairs repairs;

    Cut(StoredTable table, LogPosition upTo, Repairs repairs) {
        this.table = table;
        this.upTo = upTo;
        this.repairs = repairs;
    }

    /** This replica may have purged tombstones from before this second. */
    public long purgedBefore() {
        return repairs.purgeBefore(table);
    }

    public Size sizeOf(TokenRange range) {
        Sources sources = table.sources();
        return new Size(bytesIn(range, runsOf(sources, false)), bytesIn(range, runsOf(sources, true)));
    }

    /** The leaves of each range in turn, {@link TokenRange#split split} into so many parts. */
    public CompletableFuture<List<Leaf>> hash(View view, List<TokenRange> ranges, int parts) {
        return read(
                new TokenSet(ranges),
                sources -> ranges.stream()
                        .flatMap(range ->
                                Leaf.of(range.split(parts), within -> scan(sources, view, query(within, null)))
                                        .stream())
                        .toList());
    }

    /** The next page of all the tokens together. */
    public CompletableFuture<Page> page(View view, TokenSet tokens, @Nullable Position after) {
        return read(
                tokens,
                sources -> Page.collect(
                        query(TokenRange.ALL, after),
                        Cursor.concat(tokens.ranges(), range -> scan(sources, view, query(range, after)))));
    }

    /** Adds what other replicas had in their cuts, durably and as a part of this one. */
    public CompletableFuture<Void> mend(Chunk data) {
        return repairs.work(this, table, () -> repairs.ingest(table, data, upTo))
                .thenAccept(_ -> {});
    }

    /**
     * Records that every replica has all that the cut holds of the tokens.
     *
     * @param purgeHorizon the second before which tombstones may now be purged, if that has moved on
     */
    public CompletableFuture<Void> markRepaired(TokenSet tokens, long purgeHorizon) {
        return repairs.mark(table, this::includes, tokens, purgeHorizon);
    }

    @Override
    public void close() {
        table.release(this);
    }

    /** Whether the run has unrepaired writes of this cut. */
    boolean includes(Run run) {
        return !run.repaired() && !run.upTo().isAfter(upTo);
    }

    private <T> CompletableFuture<T> read(TokenSet tokens, Function<Sources, T> reading) {
        return repairs.work(this, table, () -> {
            try (StoredTable.Lease lease = table.lease()) {
                if (lease == null) {
                    throw new NoSuchTableException(table.id());
                }
                lease.sources().requireIntact(tokens);
                return reading.apply(lease.sources());
            }
        });
    }

    private Cursor<Partition> scan(Sources sources, View view, Query query) {
        Cursor<Partition> unrepaired = merge(runsOf(sources, false), query);
        if (!view.repairedToo()) {
            return unrepaired;
        }
        // An unrepaired tombstone may be on this replica alone, however old its date, and so it is never left out.
        return Merge.partitions(
                List.of(
                        Purge.ofWholeTable(view.purgeBefore()).from(merge(runsOf(sources, true), query)),
                        new DeadBefore(view.purgeBefore()).of(unrepaired)),
                Direction.FORWARD);
    }

    private Cursor<Partition> merge(Stream<Run> runs, Query query) {
        Access access = repairs.newAccess();
        return Merge.partitions(runs.map(run -> run.scan(query, access)).toList(), Direction.FORWARD);
    }

    private Stream<Run> runsOf(Sources sources, boolean repairedToo) {
        return sources.runs().stream().filter(run -> includes(run) || (repairedToo && run.repaired()));
    }

    private Query query(TokenRange range, @Nullable Position after) {
        return new Query(
                table.id(), new Scope.Range(range), Query.EVERY_ROW, Direction.FORWARD, after, Integer.MAX_VALUE, 0);
    }

    private static long bytesIn(TokenRange range, Stream<Run> runs) {
        return runs.flatMap(run -> run.pieces().stream())
                .filter(piece -> piece.tokens().overlaps(range))
                .mapToLong(piece -> 1
                        + Math.round(piece.file().share(piece.tokens().within(range))
                                * piece.file().plainBytes()))
                .sum();
    }
}
