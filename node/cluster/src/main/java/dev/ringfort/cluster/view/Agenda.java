package dev.ringfort.cluster.view;

import java.time.Duration;
import java.util.List;

/** What is to be done next for one view, and when. Times are in nanoseconds of the monotonic clock. For one thread. */
final class Agenda {
    private static final long AFTER_TROUBLE = Duration.ofSeconds(5).toNanos();
    private static final long SHORTEST_ROUTINE = Duration.ofMinutes(1).toNanos();

    /** Without a doubt, the next audit waits so many times as long as the last one took. */
    private static final int WAITS_PER_AUDIT = 4;

    private List<Stretch> left = List.of();
    private boolean doubted = true;
    private boolean urgent;
    private boolean running;
    private boolean resumed;
    private long began;
    private long earliest;
    private long routine;

    /** It begins with a doubt, since the steward before this one may have had some. */
    Agenda(long now) {
        earliest = now;
        routine = now;
    }

    void doubt() {
        doubted = true;
    }

    /** The view that has waited longest goes first. */
    long dueSince() {
        return earliest;
    }

    /** Whether the view is likely to be wrong until its audit has ended. */
    boolean isUrgent() {
        return doubted || (urgent && (running || !left.isEmpty()));
    }

    boolean isDue(long now) {
        return !running && now - earliest >= 0 && (doubted || !left.isEmpty() || now - routine >= 0);
    }

    /** Gives what a failure has left of the last pass, unless a whole one is due. A build never starts over. */
    List<Stretch> begin(List<Stretch> whole, long now) {
        running = true;
        boolean building = whole.getFirst().task() == Stretch.Task.BUILD;
        resumed = !left.isEmpty() && (building || (!doubted && now - routine < 0));
        if (resumed) {
            return left;
        }
        urgent = doubted;
        doubted = false;
        began = now;
        return whole;
    }

    /** What a pass has mended may have crossed with a write, so it is looked at once more. */
    void end(List<Stretch> undone, boolean mendedAny, long now) {
        running = false;
        left = undone;
        doubted |= mendedAny;
        earliest = now + AFTER_TROUBLE;
        if (!resumed) {
            routine = now + Math.max(SHORTEST_ROUTINE, WAITS_PER_AUDIT * (now - began));
        }
    }
}
