package dev.ringfort.cluster.sim.model;

/** What a read shows of a row: the write or the tombstone with this timestamp, or {@link #NOTHING}. */
public record Version(long timestamp, boolean live) {
    public static final Version NOTHING = new Version(0, false);

    /** As a client sees it, to whom a tombstone and its purging are the same. */
    public Version visible() {
        return live ? this : NOTHING;
    }

    @Override
    public String toString() {
        return timestamp == 0 ? "nothing" : (live ? "write " : "tombstone ") + timestamp;
    }
}
