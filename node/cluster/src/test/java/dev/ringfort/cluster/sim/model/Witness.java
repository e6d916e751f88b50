package dev.ringfort.cluster.sim.model;

/**
 * An answer that vouches for a version: from then on, the replicas that met its level hold that version or a newer one.
 *
 * @param moment when it was given, by {@link Model#moment}
 * @param copies the fewest disks that hold the version
 * @param read whether a read returned the version, rather than a write being acknowledged
 */
public record Witness(long timestamp, long moment, Level level, int copies, boolean read) {
    @Override
    public String toString() {
        return "%d was %s at %s".formatted(timestamp, read ? "read" : "acknowledged", level);
    }
}
