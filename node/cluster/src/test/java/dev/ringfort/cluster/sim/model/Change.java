package dev.ringfort.cluster.sim.model;

import java.util.List;

/** One writing request: edits that share a timestamp, which no other change has. */
public final class Change {
    private final long timestamp;
    private final List<Edit> edits;
    private boolean refused;
    private boolean seen;

    Change(long timestamp, List<Edit> edits) {
        this.timestamp = timestamp;
        this.edits = edits;
    }

    public long timestamp() {
        return timestamp;
    }

    /** Those of one partition are in row order, and do not overlap. */
    public List<Edit> edits() {
        return edits;
    }

    /** Whether any read has shown any of it. */
    public boolean wasSeen() {
        return seen;
    }

    public void acknowledged(Witness witness) {
        edits.forEach(edit -> edit.rows().forEach(row -> row.add(witness)));
    }

    /** The answer was Unavailable. */
    public void refused() {
        refused = true;
        requireNoEffect();
    }

    boolean wasRefused() {
        return refused;
    }

    void seen() {
        seen = true;
        requireNoEffect();
    }

    private void requireNoEffect() {
        if (refused && seen) {
            throw new Violation("promise 5: %s was answered with Unavailable, yet applied", this);
        }
    }

    @Override
    public String toString() {
        return timestamp + " " + edits;
    }
}
