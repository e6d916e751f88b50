package dev.ringfort.storage.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Scheduler;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.compaction.Width;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/**
 * Shares the machine between requests and compaction by the <i>backlog</i>: the most runs that the merges due in one
 * table would do away with. While it is small, compaction gives way to requests. As it grows compaction takes all that
 * its worker can, and then writes are slowed until it keeps up. Safe on any thread, unless a method says otherwise.
 */
final class Pace {
    /** Several tiers are due at once even when compaction keeps up. */
    private static final int ORDINARY_BACKLOG = 16;

    private static final double LEAST_SHARE = 0.25;
    private static final double FIRST_WRITE_LIMIT = 256 << 20;
    private static final double LEAST_WRITE_LIMIT = 4 << 20;
    private static final double BACKLOG_TO_HALVE_WRITES = 4;
    private static final long STINT_NANOS = Duration.ofMillis(10).toNanos();
    private static final int STEPS_BETWEEN_LOOKS = 64;

    private final Catalog catalog;
    private final Width width;
    private final Clock clock;
    private final Scheduler scheduler;
    private volatile int backlog;
    private volatile boolean requested;

    // The compaction worker's own.
    private int steps;
    private long stintStart;

    Pace(Catalog catalog, Width width, Clock clock, Scheduler scheduler) {
        this.width = width;
        this.catalog = catalog;
        this.clock = clock;
        this.scheduler = scheduler;
    }

    /** Called for every read and write. */
    void noteRequest() {
        if (!requested) {
            requested = true;
        }
    }

    /** Called whenever runs or strategies have changed. */
    synchronized void review() {
        int most = 0;
        for (StoredTable table : catalog.tables()) {
            List<List<Run>> due = table.due(table.soundRuns());
            most = Math.max(
                    most,
                    due.stream()
                            .filter(runs -> width.fitting(runs).size() > 1)
                            .mapToInt(runs -> runs.size() - 1)
                            .sum());
        }
        backlog = most;
    }

    /** In bytes a second; absent unless compaction has fallen behind. */
    OptionalLong writeLimit() {
        int excess = backlog - ORDINARY_BACKLOG;
        return excess <= 0
                ? OptionalLong.empty()
                : OptionalLong.of((long)
                        Math.max(LEAST_WRITE_LIMIT, FIRST_WRITE_LIMIT / Math.pow(2, excess / BACKLOG_TO_HALVE_WRITES)));
    }

    /** For the compaction worker, when it starts on a file. */
    void startStint() {
        stintStart = clock.nanos();
    }

    /** For the compaction worker, at every small step of its work. Returns whether a stint has ended. */
    @CanIgnoreReturnValue
    boolean giveWay() {
        long worked = ++steps % STEPS_BETWEEN_LOOKS == 0 ? clock.nanos() - stintStart : 0;
        if (worked < STINT_NANOS) {
            return false;
        }
        double share = LEAST_SHARE + (1 - LEAST_SHARE) * backlog / ORDINARY_BACKLOG;
        if (requested && share < 1) {
            requested = false;
            scheduler.rest(Duration.ofNanos((long) ((double) Math.min(worked, 2 * STINT_NANOS) * (1 - share) / share)));
        }
        startStint();
        return true;
    }
}
