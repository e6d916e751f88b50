package dev.ringfort.cluster.sim.model;

import java.util.Locale;

/** The tables of a run. */
public enum Shape {
    /** Few partitions, read in slices and small pages. */
    WIDE(8, 24),

    /**
     * Written in batches and read in whole partitions. Only there can isolation hold: the read repair of a slice gives
     * a replica that slice of a batch alone.
     */
    BATCHED(32, 4);

    private final int partitions;
    private final int rows;

    Shape(int partitions, int rows) {
        this.partitions = partitions;
        this.rows = rows;
    }

    public int partitions() {
        return partitions;
    }

    public int rows() {
        return rows;
    }

    public String tableName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
