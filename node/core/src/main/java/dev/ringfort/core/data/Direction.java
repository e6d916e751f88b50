package dev.ringfort.core.data;

/** The order in which the entries of a partition are read. Partitions themselves always come in key order. */
public enum Direction {
    FORWARD,
    REVERSE;

    /** Negative if a reader meets {@code a} first. */
    public int compare(Clustering a, Clustering b) {
        return this == FORWARD ? a.compareTo(b) : b.compareTo(a);
    }

    /** The cut that a reader reaches just after the row. */
    public Clustering past(Clustering row) {
        return this == FORWARD ? row.after() : row.before();
    }

    /** The cut at which a reader has seen the whole partition. */
    public Clustering finish() {
        return this == FORWARD ? Clustering.END : Clustering.START;
    }
}
