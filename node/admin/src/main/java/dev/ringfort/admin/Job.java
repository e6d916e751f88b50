package dev.ringfort.admin;

import java.util.Collection;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How far a member is with its share of a backup or a restore. It forgets that when it restarts.
 *
 * @param attempt see {@link Errand}
 * @param failure why it has stopped, if it has
 * @param hopeless whether trying again would fail as well, until somebody acts
 */
public record Job(
        State state,
        @Nullable UUID attempt,
        long doneBytes,
        long totalBytes,
        @Nullable String failure,
        boolean hopeless) {
    public static final Job NONE = new Job(State.NONE, null, 0, 0, null, false);

    public enum State {
        NONE,
        RUNNING,
        DONE,
        FAILED
    }

    public Job {
        Fields.require(state, "state");
    }

    static int percent(Collection<Job> jobs) {
        long total = jobs.stream().mapToLong(Job::totalBytes).sum();
        return total == 0
                ? 0
                : (int) Math.min(
                        99, 100 * jobs.stream().mapToLong(Job::doneBytes).sum() / total);
    }
}
