package dev.ringfort.admin;

import java.util.List;

/**
 * One table on one node. The counts of reads and of bytes written run from the node's start.
 *
 * @param runs sets of SSTables that share no token; a read looks at one file of each at most
 * @param uncompressedBytes what the SSTables would take without compression
 * @param unrepairedBytes the part of {@code bytesOnDisk} that other replicas are not known to have
 * @param partitions in SSTables, counted once for each run that has them
 * @param reads of single partitions
 * @param filesRead the SSTables in which those reads looked past the Bloom filter
 */
public record TableStats(
        String keyspace,
        String table,
        long sstables,
        long runs,
        long bytesOnDisk,
        long uncompressedBytes,
        long unrepairedBytes,
        long partitions,
        long flushedBytes,
        long compactedBytes,
        long reads,
        long filesRead,
        List<Damage> damage) {
    public record Report(List<TableStats> tables) {}
}
