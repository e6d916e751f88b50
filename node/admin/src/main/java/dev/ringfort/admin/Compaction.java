package dev.ringfort.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A merge of some of a table's runs that is under way. The bytes are those of its input. */
public record Compaction(String keyspace, String table, int runs, long completedBytes, long totalBytes) {
    /**
     * All of a node's.
     *
     * @param mostWriteBytesPerSecond present while writes are slowed so that compaction can catch up
     */
    public record Report(
            List<Compaction> compactions,
            List<IndexBuild> indexBuilds,
            @Nullable Long mostWriteBytesPerSecond) {}

    /** An index that does not cover all of its table yet. The bytes are those of the table's SSTables. */
    public record IndexBuild(String keyspace, String index, long completedBytes, long totalBytes) {}
}
