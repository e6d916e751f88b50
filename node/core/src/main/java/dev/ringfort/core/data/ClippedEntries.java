package dev.ringfort.core.data;

import org.jspecify.annotations.Nullable;

/** See {@link Slice#clip}. */
final class ClippedEntries implements Cursor<Entry> {
    private final Cursor<Entry> run;
    private final Direction direction;
    private final Clustering entry;
    private final Clustering exit;
    private Deletion open = Deletion.NONE;
    private @Nullable Entry firstInside;
    private boolean entered;
    private boolean left;

    ClippedEntries(Cursor<Entry> run, Direction direction, Clustering entry, Clustering exit) {
        this.run = run;
        this.direction = direction;
        this.entry = entry;
        this.exit = exit;
    }

    @Override
    public @Nullable Entry next() {
        if (!entered) {
            enter();
            if (!open.isNone()) {
                return new Boundary(entry, open);
            }
        }
        if (left) {
            return null;
        }
        Entry next = firstInside != null ? firstInside : run.next();
        firstInside = null;
        if (next == null || direction.compare(next.place(), exit) >= 0) {
            left = true;
            return open.isNone() ? null : new Boundary(exit, Deletion.NONE);
        }
        if (next instanceof Boundary boundary) {
            open = boundary.deletion();
        }
        return next;
    }

    private void enter() {
        entered = true;
        Entry next = run.next();
        for (; next != null && direction.compare(next.place(), entry) <= 0; next = run.next()) {
            if (next instanceof Boundary boundary) {
                open = boundary.deletion();
            }
        }
        firstInside = next;
    }
}
