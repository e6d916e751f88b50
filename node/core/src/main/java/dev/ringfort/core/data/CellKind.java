package dev.ringfort.core.data;

/** What a cell says. Between two cells in one place with one timestamp, the later kind here wins, as in Cassandra. */
public enum CellKind {
    VALUE(0),
    EXPIRING(1),
    TOMBSTONE(2),
    /** Deletes every cell of its column, whatever the path; in column {@link Cells#ROW}, every cell of the row. */
    ERASURE(3);

    final int code;

    CellKind(int code) {
        this.code = code;
    }

    static CellKind of(int code) {
        return switch (code) {
            case 0 -> VALUE;
            case 1 -> EXPIRING;
            case 2 -> TOMBSTONE;
            default -> ERASURE;
        };
    }

    public boolean hasValue() {
        return this == VALUE || this == EXPIRING;
    }
}
