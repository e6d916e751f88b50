package dev.ringfort.cql.read;

/**
 * How many rows to ask for in a scan of many partitions that wants only the start of each, or none of some. A page
 * cannot skip within itself, so small pages suit wide partitions and large ones narrow partitions; each page shows
 * which the table has. For one thread.
 */
final class Appetite {
    /** About as many rows as it is cheaper to read and drop than to make another round trip for. */
    private static final int SPARE_ROWS = 32;

    private long rows = 4 * SPARE_ROWS;
    private long worthReading;
    private boolean skipped;

    long rows() {
        return rows;
    }

    void usedRow() {
        worthReading += 2;
    }

    void skippedPartition() {
        worthReading += SPARE_ROWS;
        skipped = true;
    }

    void endPage() {
        rows = skipped ? worthReading : Math.max(rows, worthReading);
        worthReading = 0;
        skipped = false;
    }
}
