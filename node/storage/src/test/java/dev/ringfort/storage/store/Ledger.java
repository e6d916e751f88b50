package dev.ringfort.storage.store;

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
import dev.ringfort.core.model.RandomData;

/** Writes and deletes with rising timestamps, and what a user sees of a table. */
final class Ledger {
    private final SimulatedStore node;
    private long timestamp;

    Ledger(SimulatedStore node) {
        this.node = node;
    }

    /** The live rows alone, which purging must not change. */
    static Chunk live(Chunk data) {
        var out = new ChunkWriter(256);
        Cursor<Partition> partitions = data.partitions();
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            out.partition(partition.key(), Deletion.NONE, Cells.NONE);
            for (Entry entry : partition.entries().toList()) {
                if (entry instanceof Row(Clustering place, Cells cells) && cells.isLive(Long.MAX_VALUE)) {
                    out.add(new Row(place, live(cells)));
                }
            }
        }
        return out.finish();
    }

    private static Cells live(Cells cells) {
        var out = new CellWriter(32);
        for (CellReader cell = cells.reader(); cell.next(); ) {
            if (cell.isLive(Long.MAX_VALUE)) {
                out.copy(cell);
            }
        }
        return out.finish();
    }

    static Chunk deletion(int key, long timestamp, long deletedAt) {
        return new ChunkWriter(64)
                .partition(SimulatedStore.key(key), new Deletion(timestamp, deletedAt), Cells.NONE)
                .finish();
    }

    Chunk next() {
        int key = node.random.nextInt(40);
        int row = node.random.nextInt(6);
        var deletion = new Deletion(++timestamp, node.now() - 1);
        ChunkWriter out = new ChunkWriter(64).partition(SimulatedStore.key(key), Deletion.NONE, Cells.NONE);
        return switch (node.random.nextInt(12)) {
            case 0 -> deletion(key, timestamp, deletion.deletedAt());
            case 1 ->
                out.add(new Boundary(RandomData.row(row).before(), deletion))
                        .add(new Boundary(RandomData.row(row + 2).after(), Deletion.NONE))
                        .finish();
            case 2, 3 ->
                out.add(new Row(
                                RandomData.row(row),
                                new CellWriter(16)
                                        .erasure(Cells.ROW, timestamp, deletion.deletedAt())
                                        .finish()))
                        .finish();
            default ->
                out.add(new Row(RandomData.row(row), node.noise(timestamp, 200, 0)))
                        .finish();
        };
    }
}
