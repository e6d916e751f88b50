package dev.ringfort.cluster.coordination;

import dev.ringfort.core.schema.TableId;

/** The table or keyspace was dropped after the statement was compiled. */
public final class UnknownTableException extends RuntimeException {
    UnknownTableException(TableId table) {
        super("The table (id " + table + ") has been dropped.", null, false, false);
    }
}
