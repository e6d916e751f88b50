package dev.ringfort.e2e.differential.history;

import static java.util.stream.Collectors.joining;

import dev.ringfort.e2e.differential.history.Column.Role;
import java.util.List;

/**
 * A table as it is at this point of a history; ALTER TABLE changes the lists in place.
 *
 * @param descending for each clustering column
 */
record Table(
        String name,
        List<Column> columns,
        List<Boolean> descending,
        List<Column> dropped,
        boolean hasRangeDeletions,
        boolean hasExpiringInserts) {
    List<Column> having(Role role) {
        return columns.stream().filter(column -> column.role() == role).toList();
    }

    List<Column> partitionKey() {
        return having(Role.PARTITION);
    }

    List<Column> clustering() {
        return having(Role.CLUSTERING);
    }

    List<Column> primaryKey() {
        return columns.stream().filter(Column::isKey).toList();
    }

    List<Column> outsideKey() {
        return columns.stream().filter(column -> !column.isKey()).toList();
    }

    boolean isDescending(Column column) {
        return column.role() == Role.CLUSTERING && descending.get(clustering().indexOf(column));
    }

    /** How many values a key column takes: a table has at most 9 partitions of at most 27 rows. */
    int spread(Column column) {
        return switch (column.role()) {
            case PARTITION -> List.of(5, 3, 2).get(partitionKey().size() - 1);
            case CLUSTERING -> List.of(6, 4, 3).get(clustering().size() - 1);
            case STATIC, REGULAR -> Palette.SIZE;
        };
    }

    static String names(List<Column> columns) {
        return columns.stream().map(Column::name).collect(joining(", "));
    }
}
