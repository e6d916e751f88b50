package dev.ringfort.cluster.node;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node is told at its start.
 *
 * @param folder where the node keeps everything; no other process may be using it
 * @param clusterName shown to drivers; only a founder's counts
 * @param datacenter null for the one that the folder records, or else {@link #DEFAULT_DATACENTER}
 * @param rack null for the one that the folder records, or else {@link #DEFAULT_RACK}
 * @param seeds names or addresses of other nodes. An empty node founds a cluster only if there are none
 * @param awaitEnrollment whether an empty node waits to be told its cluster, rather than going by the seeds
 * @param replace the host id or address of a member that is gone for good, and whose place a new node takes
 * @param streamBytesPerSecond the most that the node sends to new replicas; zero for no limit
 * @param storageMemory the bytes, off the heap, for memtables and the block cache together
 */
public record NodeSettings(
        Path folder,
        String clusterName,
        @Nullable String datacenter,
        @Nullable String rack,
        List<String> seeds,
        boolean awaitEnrollment,
        @Nullable String replace,
        long streamBytesPerSecond,
        long storageMemory) {
    public static final String DEFAULT_DATACENTER = "datacenter1";
    public static final String DEFAULT_RACK = "rack1";
    public static final long DEFAULT_STREAM_BYTES_PER_SECOND = 100 << 20;

    /** The heap for calls that peers have not answered: about an eighth of it, which is what clients may fill. */
    long callMemory() {
        return Math.clamp(storageMemory / 24, 20 << 20, 512 << 20);
    }

    /** The heap for the answers to weak reads: a twentieth to an eighth of it. */
    long resultsMemory() {
        return Math.clamp(storageMemory / 24, 1 << 20, 512 << 20);
    }
}
