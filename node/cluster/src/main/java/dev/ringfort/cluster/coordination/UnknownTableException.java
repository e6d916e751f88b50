package dev.ringfort.cluster.coordination;

import dev.ringfort.core.schema.TableId;

/** The table or keyspace was dropped, or the table truncated, after the statement was compiled. */
public final class UnknownTableException extends RuntimeException {
    public UnknownTableException(TableId table) {
        super(
                "The table (id " + table + ") was dropped or truncated while the request ran. Send it again.",
                null,
                false,
                false);
    }
}
