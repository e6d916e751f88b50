package dev.ringfort.cql.read;

/**
 * How many rows a scan may take.
 *
 * @param total over all pages
 * @param page in this answer
 */
record Quota(long total, long perPartition, long page) {
    static final long ANY_NUMBER = Long.MAX_VALUE;

    boolean isPaged() {
        return page != ANY_NUMBER;
    }
}
