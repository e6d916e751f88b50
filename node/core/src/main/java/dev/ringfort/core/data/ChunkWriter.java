package dev.ringfort.core.data;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Chunk}, leaving out rows and partitions that hold nothing. For one thread. */
public final class ChunkWriter {
    private final Encoder out;
    private @Nullable PartitionKey unwritten;

    public ChunkWriter(int expectedBytes) {
        out = new Encoder(expectedBytes);
    }

    /** Starts the partition to which the following entries belong. */
    @CanIgnoreReturnValue
    public ChunkWriter partition(PartitionKey key, Deletion deletion, Cells statics) {
        unwritten = key;
        if (!deletion.isNone() || !statics.isEmpty()) {
            writeHead(key, deletion, statics);
        }
        return this;
    }

    @CanIgnoreReturnValue
    public ChunkWriter add(Entry entry) {
        if (entry instanceof Row row && row.cells().isEmpty()) {
            return this;
        }
        if (unwritten != null) {
            writeHead(unwritten, Deletion.NONE, Cells.NONE);
        }
        switch (entry) {
            case Row(Clustering place, Cells cells) ->
                out.u8(Chunk.ROW).bytes(place.bytes()).bytes(cells.bytes());
            case Boundary(Clustering place, Deletion deletion) -> {
                out.u8(Chunk.BOUNDARY | flagFor(deletion)).bytes(place.bytes());
                write(deletion);
            }
        }
        return this;
    }

    /** Adds a row as a {@link RowReader} has found it. */
    public void addEncoded(Bytes row) {
        if (unwritten != null) {
            writeHead(unwritten, Deletion.NONE, Cells.NONE);
        }
        out.raw(row);
    }

    /** Writes the partition and all its entries. */
    @CanIgnoreReturnValue
    public ChunkWriter copy(Partition partition) {
        partition(partition.key(), partition.deletion(), partition.statics());
        Cursor<Entry> entries = partition.entries();
        for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
            add(entry);
        }
        return this;
    }

    public int size() {
        return out.size();
    }

    public Chunk finish() {
        return new Chunk(out.toBytes());
    }

    private void writeHead(PartitionKey key, Deletion deletion, Cells statics) {
        unwritten = null;
        out.u8(Chunk.PARTITION | flagFor(deletion) | (statics.isEmpty() ? 0 : Chunk.HAS_STATICS));
        key.encode(out);
        write(deletion);
        if (!statics.isEmpty()) {
            out.bytes(statics.bytes());
        }
    }

    private static int flagFor(Deletion deletion) {
        return deletion.isNone() ? 0 : Chunk.HAS_DELETION;
    }

    private void write(Deletion deletion) {
        if (!deletion.isNone()) {
            deletion.encode(out);
        }
    }
}
