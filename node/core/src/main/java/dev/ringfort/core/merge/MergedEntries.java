package dev.ringfort.core.merge;

import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entries of several versions of one partition as one run, with a boundary only where the deletion changes. */
final class MergedEntries implements Cursor<Entry> {
    /** A version is read only when its next entry is needed, since that may cost a block from disk. */
    private static final class Version {
        final Cursor<Entry> entries;
        Deletion open = Deletion.NONE;
        boolean consumed = true;

        @Nullable
        Entry head;

        Version(Cursor<Entry> entries) {
            this.entries = entries;
        }

        @Nullable
        Entry peek() {
            if (consumed) {
                head = entries.next();
                consumed = false;
            }
            return head;
        }
    }

    private final Version[] versions;
    private final Deletion partitionDeletion;
    private final Direction direction;
    private Deletion open = Deletion.NONE;

    MergedEntries(List<Partition> partitions, Deletion partitionDeletion, Direction direction) {
        this.versions = new Version[partitions.size()];
        Arrays.setAll(versions, i -> new Version(partitions.get(i).entries()));
        this.partitionDeletion = partitionDeletion;
        this.direction = direction;
    }

    @Override
    public @Nullable Entry next() {
        for (Entry first = earliest(); first != null; first = earliest()) {
            if (first instanceof Row row) {
                return mergeRows(row);
            }
            Deletion next = crossBoundaries(first.place());
            if (!next.equals(open)) {
                open = next;
                return new Boundary(first.place(), next);
            }
        }
        return null;
    }

    private @Nullable Entry earliest() {
        Entry earliest = null;
        for (Version version : versions) {
            Entry head = version.peek();
            if (head != null && (earliest == null || direction.compare(head.place(), earliest.place()) < 0)) {
                earliest = head;
            }
        }
        return earliest;
    }

    @SuppressWarnings("ReferenceEquality") // Identity only spares comparing a row with itself, and copying it.
    private Row mergeRows(Row first) {
        Deletion deletion = open.isNone() ? partitionDeletion : open;
        Cells cells = Cells.NONE;
        for (Version version : versions) {
            if (version.head instanceof Row row && (row == first || row.place().equals(first.place()))) {
                cells = Merge.cells(cells, row.cells(), deletion);
                version.consumed = true;
            }
        }
        return cells == first.cells() ? first : new Row(first.place(), cells);
    }

    /** Returns the range deletion in force past the cut, unless the partition's deletion covers it. */
    private Deletion crossBoundaries(Clustering cut) {
        Deletion newest = Deletion.NONE;
        for (Version version : versions) {
            if (version.head instanceof Boundary boundary && boundary.place().equals(cut)) {
                version.open = boundary.deletion();
                version.consumed = true;
            }
            newest = newest.max(version.open);
        }
        return partitionDeletion.hides(newest.timestamp()) ? Deletion.NONE : newest;
    }
}
