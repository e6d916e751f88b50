package dev.ringfort.storage.store;

import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.storage.compaction.Piece;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.fragment.FragmentReader;
import dev.ringfort.storage.sstable.Access;
import dev.ringfort.storage.sstable.Contents;
import dev.ringfort.storage.sstable.SsTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A table's data outside some of its runs, which a tombstone in those may still be hiding. Each answer looks at the
 * sources afresh, since a lease that lasted as long as a compaction would keep memtables from being freed. Waits for the
 * disk.
 */
record Elsewhere(StoredTable table, List<Run> runs) {
    /** No timestamp in the partition is lower. */
    long oldestIn(PartitionKey key) {
        long token = key.token().value();
        return oldest(
                Query.everything(table.id(), new Scope.Key(key), 0),
                run -> Optional.ofNullable(run.fileFor(token)).stream().filter(file -> mayHold(file, token)));
    }

    /** No timestamp in any partition is lower. */
    long oldest() {
        return oldest(FragmentReader.EVERYTHING, run -> run.pieces().stream().map(Piece::file));
    }

    private long oldest(Query query, Function<Run, Stream<SsTable>> files) {
        try (StoredTable.Lease lease = table.lease()) {
            if (lease == null) {
                return Long.MIN_VALUE;
            }
            return Stream.concat(
                            lease.sources().memtables().stream()
                                    .map(unflushed ->
                                            Contents.of(unflushed.memtable().scan(query))),
                            lease.sources().runs().stream()
                                    .filter(run -> !runs.contains(run))
                                    .flatMap(files)
                                    .map(SsTable::contents))
                    .mapToLong(Contents::oldest)
                    .min()
                    .orElse(Long.MAX_VALUE);
        }
    }

    private static boolean mayHold(SsTable file, long token) {
        return file.isDamaged() || file.mayHold(token, Access.lookup(0));
    }
}
