package dev.ringfort.cql.api;

import dev.ringfort.core.bytes.Bytes;
import java.util.List;

/** The statements of a BATCH message. */
public record Batch(Kind kind, List<Item> items) {
    public enum Kind {
        LOGGED,
        UNLOGGED,
        COUNTER
    }

    public sealed interface Item {
        Values values();
    }

    public record Text(String cql, Values values) implements Item {}

    public record Prepared(Bytes id, Values values) implements Item {}
}
