package dev.ringfort.storage.store;

import dev.ringfort.core.schema.TableId;

/** A read of a table that the store has not been told of, or that has been dropped. */
public final class NoSuchTableException extends RuntimeException {
    NoSuchTableException(TableId table) {
        super("this node has no table with the id " + table);
    }
}
