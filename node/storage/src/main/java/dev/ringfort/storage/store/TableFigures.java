package dev.ringfort.storage.store;

import dev.ringfort.core.data.TokenRange;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.sstable.SsTable;
import java.util.List;

/**
 * One table's figures at one moment. The counts of reads and of bytes written run from the store's opening.
 *
 * @param plainBytes the SSTables' blocks before compression
 * @param filesRead the SSTables in which reads of one partition looked past the Bloom filter
 * @param purgeHorizon tombstones from before this second may be purged once their grace has passed
 */
public record TableFigures(
        long sstables,
        long runs,
        long bytes,
        long plainBytes,
        long unrepairedBytes,
        long partitions,
        long flushedBytes,
        long compactedBytes,
        long reads,
        long filesRead,
        long purgeHorizon,
        List<Loss> losses) {

    static TableFigures of(StoredTable table) {
        Sources sources = table.sources();
        Activity activity = table.activity();
        return new TableFigures(
                sources.files().count(),
                sources.runs().size(),
                sources.files().mapToLong(SsTable::bytes).sum(),
                sources.files().mapToLong(SsTable::plainBytes).sum(),
                sources.runs().stream()
                        .filter(run -> !run.repaired())
                        .mapToLong(Run::bytes)
                        .sum(),
                table.estimate(TokenRange.ALL).partitions(),
                activity.flushedBytes.get(),
                activity.compactedBytes.get(),
                activity.reads.sum(),
                activity.filesRead.sum(),
                sources.purgeHorizon(),
                sources.losses());
    }
}
