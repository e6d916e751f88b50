package dev.ringfort.cluster.repair;

import dev.ringfort.storage.store.Repairs;
import java.time.Duration;
import java.util.Optional;

/** When one table is due for a round. Times are in nanoseconds of the monotonic clock. For one thread. */
final class Schedule {
    /** Each round costs a flush on every replica. */
    private static final long AFTER_WRITES = Duration.ofMinutes(1).toNanos();

    /** Just long enough for the floors to pass the end of the round before. */
    private static final long FOR_HORIZON = Duration.ofSeconds(15).toNanos();

    /** While a replica is down nothing is marked, so each such round compares more than the last. */
    private static final long WITHOUT_ALL = Duration.ofMinutes(10).toNanos();

    /** Doubled at every second failure in a row. */
    private static final long AFTER_FAILURE = Duration.ofSeconds(10).toNanos();

    final Horizon horizon = new Horizon();
    private boolean urgent;
    private int failures;
    private long lastRound;
    private long lastPartial;

    Schedule(long now) {
        lastRound = now;
        lastPartial = now;
    }

    /** A replica has come back, and may have missed writes or be alone in holding some. */
    void hasten() {
        urgent = true;
        failures = 0;
    }

    boolean isUrgent() {
        return urgent;
    }

    boolean isDue(Repairs.Need need, boolean allUp, long now) {
        long waited = now - lastRound;
        if (failures > 0) {
            return waited >= Math.min(WITHOUT_ALL, AFTER_FAILURE << Math.min(failures / 2, 10));
        }
        if (need.unrepaired() && urgent) {
            return true;
        }
        return (need.unrepaired() && waited >= AFTER_WRITES)
                || (need.awaitsHorizon() && allUp && waited >= FOR_HORIZON);
    }

    /** For a round that starts now. */
    Round.Reach begin(long now) {
        boolean partial = urgent || now - lastPartial >= WITHOUT_ALL;
        urgent = false;
        lastPartial = partial ? now : lastPartial;
        return new Round.Reach(partial, false, false);
    }

    /** A round that was refused cost next to nothing, so the next one does not wait longer and longer. */
    void end(Round.Reach reach, Optional<Round> round, long now) {
        boolean hasFailed = round.filter(Round::hasFailed).isPresent();
        int earlier = round.filter(Round::wasRefused).isPresent() ? 0 : failures;
        failures = hasFailed ? earlier + 1 : 0;
        urgent |= hasFailed && reach.partial();
        lastRound = now;
    }
}
