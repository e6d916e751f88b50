package dev.ringfort.cluster.sim.model;

import java.util.List;

/** What a change does to the rows from {@code first} to {@code last} of one partition. */
public record Edit(TableModel table, int partition, Kind kind, int first, int last) {
    public enum Kind {
        WRITE,
        DELETE_ROW,
        DELETE_RANGE,
        DELETE_PARTITION
    }

    public List<RowHistory> rows() {
        return table.partition(partition).subList(first, last + 1);
    }

    @Override
    public String toString() {
        return "%s %s/%d/%d..%d".formatted(kind, table, partition, first, last);
    }
}
