package dev.ringfort.cluster.repair;

/**
 * Works out, from one table's complete rounds, before which second its tombstones may be purged.
 *
 * <p>A round whose floor is F leaves every replica with every delete made before F. But while it ran, a read may have
 * copied a row that such a delete hides from a replica that lacked it. So the tombstones may go only after a second
 * round, whose floor lies past the end of the first: by then each such copy has been refused, or has been repaired to
 * where the tombstone is too. For one thread.
 */
final class Horizon {
    private long candidate;
    private long endOfRound = Long.MIN_VALUE;

    /** A replica that has restarted no longer knows what it promised in the first round. */
    void startOver() {
        candidate = 0;
        endOfRound = Long.MIN_VALUE;
    }

    /** Gives the new horizon, or zero if it has not moved. Both seconds are by the conductor's clock or a slower one. */
    long afterCompleteRound(long floor, long now) {
        if (floor <= endOfRound && now >= endOfRound) {
            return 0;
        }
        // If the clock has been set back, the candidate may lie in the future.
        long horizon = now >= endOfRound ? candidate : 0;
        candidate = floor;
        endOfRound = now;
        return horizon;
    }
}
