package dev.ringfort.admin;

import org.jspecify.annotations.Nullable;

/**
 * Whether a cluster comes from a backup.
 *
 * @param name of the backup; absent if no restore has begun
 */
public record Restored(@Nullable String name, boolean done) {
    public static final Restored NEVER = new Restored(null, false);

    public boolean isUnderWay() {
        return name != null && !done;
    }
}
