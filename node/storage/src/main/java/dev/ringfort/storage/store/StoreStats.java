package dev.ringfort.storage.store;

import java.util.List;
import java.util.OptionalLong;

/**
 * A store's figures at one moment, for metrics. The counts of events run from its opening.
 *
 * @param memtableBytes memory that holds writes which are not flushed yet
 * @param cacheBytes memory that the block cache has taken
 * @param diskReads reads that could not be answered from memory
 * @param waitingWrites writes that are not durable and visible yet
 * @param writeLimit in bytes a second, while writes are slowed for compaction to catch up
 */
public record StoreStats(
        long memtableBytes,
        long cacheBytes,
        long sstables,
        long sstableBytes,
        long logBytes,
        long logSyncs,
        long flushes,
        long compactions,
        long diskReads,
        long waitingWrites,
        List<Progress> mergings,
        OptionalLong writeLimit) {}
