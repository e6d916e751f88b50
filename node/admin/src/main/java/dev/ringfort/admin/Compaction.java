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
            List<Compaction> compactions, @Nullable Long mostWriteBytesPerSecond) {}
}
