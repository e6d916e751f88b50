package dev.ringfort.server.protocol.message;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.cql.api.ResultMetadata;

/** What a client knows of the columns that its statement returns, which decides whether the answer describes them. */
public sealed interface KnownColumns {
    /** Whether the client asks that the columns be left out, and can decode the rows without them. */
    boolean suffice(ResultMetadata actual);

    /** Whether the client should replace its copy of the columns. */
    boolean outdatedBy(ResultMetadata actual);

    enum Unverified implements KnownColumns {
        NONE,
        /** The client takes it upon itself to know them. */
        CLAIMED;

        @Override
        public boolean suffice(ResultMetadata actual) {
            return this == CLAIMED;
        }

        @Override
        public boolean outdatedBy(ResultMetadata actual) {
            return false;
        }
    }

    /** The columns of a prepared statement as the client last saw them, which only v5 can name. */
    record ById(Bytes id, boolean skip) implements KnownColumns {
        @Override
        public boolean suffice(ResultMetadata actual) {
            return skip && id.equals(actual.id());
        }

        /** A statement that was prepared without columns has no lasting ones. */
        @Override
        public boolean outdatedBy(ResultMetadata actual) {
            return !id.equals(actual.id()) && !id.equals(ResultMetadata.NONE.id());
        }
    }
}
