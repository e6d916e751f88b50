package dev.ringfort.storage.store;

import dev.ringfort.core.data.CellKind;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;

/** Keeps the deletions, and of the cells only those that died before the second. */
record DeadBefore(long second) {
    Cursor<Partition> of(Cursor<Partition> partitions) {
        return () -> {
            Partition partition = partitions.next();
            return partition == null
                    ? null
                    : new Partition(
                            partition.key(), partition.deletion(), of(partition.statics()), entriesOf(partition));
        };
    }

    private Cursor<Entry> entriesOf(Partition partition) {
        return () -> {
            Entry entry = partition.entries().next();
            return entry instanceof Row(Clustering place, Cells cells) ? new Row(place, of(cells)) : entry;
        };
    }

    private Cells of(Cells cells) {
        var dead = new CellWriter(cells.bytes().length());
        boolean any = false;
        for (CellReader cell = cells.reader(); cell.next(); ) {
            boolean isDead = cell.kind() != CellKind.VALUE && cell.deadline() < second;
            any |= isDead;
            // Without its life, what is left of a view's row would lose to any other version.
            if (isDead || cell.column() == Cells.LIFE) {
                dead.copy(cell);
            }
        }
        return any ? dead.finish() : Cells.NONE;
    }
}
