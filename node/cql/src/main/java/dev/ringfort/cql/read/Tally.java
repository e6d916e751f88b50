package dev.ringfort.cql.read;

import dev.ringfort.core.request.Position;
import dev.ringfort.core.schema.TableId;

/**
 * Counts the rows of an answer, which are groups if the SELECT has some, against its limits. A group counts from its
 * first row on. For one thread.
 */
final class Tally {
    static final long ANY_NUMBER = Long.MAX_VALUE;

    private final long total;
    private final long perPartition;
    private final long perPage;
    private long taken;
    private long takenInPartition;
    private long takenInPage;

    Tally(long total, long perPartition, long perPage) {
        this.total = total;
        this.perPartition = perPartition;
        this.perPage = perPage;
    }

    void resume(PagingState state) {
        taken = state.taken();
        takenInPartition = state.takenInPartition();
    }

    PagingState state(TableId table, Position next, boolean withinPartition) {
        return new PagingState(table, next, taken, withinPartition ? takenInPartition : 0);
    }

    void enterPartition() {
        takenInPartition = 0;
    }

    void add(int rows) {
        taken += rows;
        takenInPartition += rows;
        takenInPage += rows;
    }

    boolean isPaged() {
        return perPage != ANY_NUMBER;
    }

    boolean hasAll() {
        return taken >= total;
    }

    boolean limitsPartitions() {
        return perPartition != ANY_NUMBER;
    }

    long takenInPage() {
        return takenInPage;
    }

    long leftInPage() {
        return Math.min(total - taken, perPage - takenInPage);
    }

    boolean isPartitionFull() {
        return takenInPartition >= perPartition;
    }

    long perPartition() {
        return perPartition;
    }
}
