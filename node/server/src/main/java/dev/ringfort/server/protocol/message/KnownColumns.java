package dev.ringfort.server.protocol.message;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.cql.api.ResultMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What a client knows of the columns that its prepared statement returns.
 *
 * @param id of the columns as the client last saw them; null in v4, which cannot say
 * @param skip whether it asks that they be left out of the answer
 */
public record KnownColumns(@Nullable Bytes id, boolean skip) {
    public static final KnownColumns NONE = new KnownColumns(null, false);

    /** Whether the client can decode the rows without being told their columns. */
    boolean suffice(ResultMetadata actual) {
        return skip && actual.id().equals(id);
    }

    /** Whether the client should replace its copy. A statement prepared without columns has no lasting ones. */
    boolean outdatedBy(ResultMetadata actual) {
        return id != null && !id.equals(actual.id()) && !id.equals(ResultMetadata.NONE.id());
    }
}
