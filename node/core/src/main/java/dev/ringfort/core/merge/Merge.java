package dev.ringfort.core.merge;

import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import java.util.List;

/** Combines versions of the same data, and drops whatever a deletion hides. */
public final class Merge {
    private Merge() {}

    /** Merges sources that each give partitions in key order, with entries in the given direction. */
    public static Cursor<Partition> partitions(List<Cursor<Partition>> sources, Direction direction) {
        return new MergedPartitions(sources, direction);
    }

    /** Merges one or more versions of one partition. */
    public static Partition partition(List<Partition> versions, Direction direction) {
        Deletion deletion = Deletion.NONE;
        for (Partition version : versions) {
            deletion = deletion.max(version.deletion());
        }
        Cells statics = Cells.NONE;
        for (Partition version : versions) {
            statics = cells(statics, version.statics(), deletion);
        }
        return new Partition(
                versions.getFirst().key(), deletion, statics, new MergedEntries(versions, deletion, direction));
    }

    /** Merges two versions of a row that lies under {@code deletion}. */
    public static Cells cells(Cells a, Cells b, Deletion deletion) {
        if (deletion.isNone() && (a.isEmpty() || b.isEmpty())) {
            return a.isEmpty() ? b : a;
        }
        return new MergedCells(a, b, deletion).merge();
    }
}
