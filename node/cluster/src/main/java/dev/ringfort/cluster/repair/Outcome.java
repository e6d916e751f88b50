package dev.ringfort.cluster.repair;

import dev.ringfort.core.schema.TableId;
import org.jspecify.annotations.Nullable;

/**
 * What a round on one table has done so far.
 *
 * @param sentBytes what replicas lacked
 * @param obstacle why some of the table is not repaired, if so
 */
public record Outcome(
        TableId table,
        long comparedBytes,
        long totalBytes,
        long sentBytes,
        @Nullable String obstacle) {}
