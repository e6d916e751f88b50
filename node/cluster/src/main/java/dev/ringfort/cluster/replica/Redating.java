package dev.ringfort.cluster.replica;

import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Update;

/**
 * Moves the dates of tombstones up to a given second. Timestamps stay, so this changes only when they may be purged.
 *
 * <p>A node whose clock has been set back dates its deletes in the past. Behind the purge horizon they would be left out
 * of reads at once, and purged while writes that they hide are still in a hint or a batch.
 */
public record Redating(long earliest) {
    public Mutation of(Mutation mutation) {
        return new Mutation(mutation.updates().stream()
                .map(update -> new Update(update.table(), of(update.data())))
                .toList());
    }

    private Chunk of(Chunk data) {
        var out = new ChunkWriter(data.bytes().length());
        Cursor<Partition> partitions = data.partitions();
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            out.partition(partition.key(), of(partition.deletion()), of(partition.statics()));
            for (Entry entry : partition.entries().toList()) {
                out.add(
                        switch (entry) {
                            case Row(Clustering place, Cells cells) -> new Row(place, of(cells));
                            case Boundary(Clustering place, Deletion deletion) -> new Boundary(place, of(deletion));
                        });
            }
        }
        return out.finish();
    }

    private Deletion of(Deletion deletion) {
        return deletion.isNone()
                ? deletion
                : new Deletion(deletion.timestamp(), Math.max(deletion.deletedAt(), earliest));
    }

    /** A cell that has expired is a tombstone too. */
    private Cells of(Cells cells) {
        var out = new CellWriter(cells.bytes().length());
        for (CellReader cell = cells.reader(); cell.next(); ) {
            long death = Math.max(cell.deadline(), earliest);
            switch (cell.kind()) {
                case VALUE -> out.copy(cell);
                case EXPIRING ->
                    out.value(
                            cell.column(), cell.path(), cell.value(), cell.timestamp(), cell.ttl(), death - cell.ttl());
                case TOMBSTONE -> out.tombstone(cell.column(), cell.path(), cell.timestamp(), death);
                case ERASURE -> out.erasure(cell.column(), cell.timestamp(), death);
            }
        }
        return out.finish();
    }
}
