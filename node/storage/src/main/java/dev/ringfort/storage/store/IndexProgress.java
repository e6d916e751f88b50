package dev.ringfort.storage.store;

import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.sstable.SsTable;

/**
 * How much of a table one index covers, in bytes of SSTables.
 *
 * @param inMemory whether it covers the memtables
 */
public record IndexProgress(TableId table, TableId index, long coveredBytes, long totalBytes, boolean inMemory) {
    static IndexProgress of(StoredTable table, TableId index) {
        Sources sources = table.sources();
        return new IndexProgress(
                table.id(),
                index,
                sources.files()
                        .filter(file -> file.companion(index) != null)
                        .mapToLong(SsTable::bytes)
                        .sum(),
                sources.files().mapToLong(SsTable::bytes).sum(),
                sources.memtables().stream()
                        .allMatch(unflushed -> unflushed.memtable().index(index) != null));
    }

    public boolean isComplete() {
        return inMemory && coveredBytes == totalBytes;
    }
}
