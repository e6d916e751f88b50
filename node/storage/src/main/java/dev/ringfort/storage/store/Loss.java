package dev.ringfort.storage.store;

import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.schema.TableId;

/**
 * Tokens of a table for which this node has lost data. It does not serve them until the loss is made good or accepted.
 *
 * @param origin the number of the damaged SSTable, or {@link #NO_FILE}; a table has one loss of each origin at most
 * @param serial tells it from an earlier loss of the same origin, which a refill may have begun for
 * @param cause names the file, if there is one
 */
public record Loss(TableId table, long origin, long serial, TokenSet tokens, String cause) {
    /** Of damage to the log, or of a folder that is an old copy. Such a loss is in the manifest. Any other is found again by the first read that needs the file. */
    static final long NO_FILE = 0;

    public Loss without(TokenSet settled) {
        return new Loss(table, origin, serial, tokens.minus(settled), cause);
    }
}
