package dev.ringfort.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The tables that a request covers.
 *
 * @param keyspace absent for every keyspace
 * @param tables empty for every table of the keyspace
 */
public record TableSelection(@Nullable String keyspace, List<String> tables) {
    public static final TableSelection ALL = new TableSelection(null, List.of());

    public TableSelection(@Nullable String keyspace, @Nullable List<String> tables) {
        this.keyspace = keyspace;
        this.tables = tables == null ? List.of() : List.copyOf(tables);
        if (keyspace == null && !this.tables.isEmpty()) {
            throw new IllegalArgumentException("tables are named without their keyspace");
        }
    }
}
