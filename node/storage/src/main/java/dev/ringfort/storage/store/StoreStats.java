package dev.ringfort.storage.store;

/**
 * A store's figures at one moment, for metrics. The counts of events run from its opening.
 *
 * @param memtableBytes memory that holds writes which are not flushed yet
 * @param cacheBytes memory that the block cache has taken
 * @param diskReads reads that could not be answered from memory
 * @param waitingWrites writes that are not durable and visible yet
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
        long waitingWrites) {}
