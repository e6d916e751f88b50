package dev.ringfort.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A round of repair on one table, across the cluster.
 *
 * @param totalBytes about how much each replica has to compare
 * @param sentBytes what replicas lacked
 * @param obstacle why some of the table is not repaired, if so
 */
public record Repair(
        String keyspace,
        String table,
        long comparedBytes,
        long totalBytes,
        long sentBytes,
        @Nullable String obstacle) {
    public record Report(List<Repair> repairs) {}
}
