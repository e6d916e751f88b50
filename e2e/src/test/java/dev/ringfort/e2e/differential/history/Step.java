package dev.ringfort.e2e.differential.history;

import java.util.List;

/** One event of a history. */
public sealed interface Step {
    /**
     * One statement, and how it is sent.
     *
     * @param cql for a batch of the protocol, a batch statement that means the same
     * @param batched the statements of a batch of the protocol, and otherwise empty
     * @param timestamp of the writes that name none
     * @param second the time of the request, since the start of the history
     */
    record Statement(Kind kind, Cql cql, List<Cql> batched, Form form, int pageSize, long timestamp, int second)
            implements Step {}

    record Flush(boolean cassandraToo) implements Step {}

    record Compact(boolean cassandraToo) implements Step {}

    /** How values travel. */
    enum Form {
        LITERAL,
        BOUND,
        BOUND_BY_NAME,
        PREPARED
    }

    enum Kind {
        DEFINITION,
        INSERT,
        INSERT_JSON,
        UPDATE,
        DELETE,
        BATCH,
        MISTAKEN_WRITE,
        SELECT,
        SELECT_FILTERED,
        SELECT_DISTINCT,
        SELECT_AGGREGATES,
        SELECT_FUNCTIONS,
        MISTAKEN_SELECT;

        public boolean isQuery() {
            return compareTo(SELECT) >= 0;
        }
    }
}
