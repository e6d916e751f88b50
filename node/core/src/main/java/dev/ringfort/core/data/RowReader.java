package dev.ringfort.core.data;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import java.util.Arrays;

/**
 * Steps through the rows of a chunk where they lie, standing for one at a time and making no objects. It reads only a
 * <i>plain</i> chunk: one partition, with neither deletions nor statics. For one thread.
 */
public final class RowReader {
    private final byte[] array;
    private final Decoder in;
    private boolean plain;
    private int start;
    private int place;
    private int placeEnd;
    private int cells;
    private int end;

    public RowReader(Chunk chunk) {
        array = chunk.bytes().array();
        in = new Decoder(chunk.bytes());
        plain = in.u8() == Chunk.PARTITION;
        in.skip(Long.BYTES);
        int keyLength = in.count();
        end = in.skip(keyLength) + keyLength;
    }

    /** Moves to the next row, unless the chunk ends or proves not to be plain. */
    public boolean next() {
        if (!plain || !in.hasMore()) {
            return false;
        }
        plain = in.u8() == Chunk.ROW;
        if (plain) {
            start = end;
            int length = in.count();
            place = in.skip(length);
            placeEnd = place + length;
            length = in.count();
            cells = in.skip(length);
            end = cells + length;
        }
        return plain;
    }

    /** Whether all that has been read so far is. */
    public boolean isPlain() {
        return plain;
    }

    public boolean isBefore(Clustering cut) {
        Bytes other = cut.bytes();
        return Arrays.compareUnsigned(array, place, placeEnd, other.array(), other.offset(), other.end()) < 0;
    }

    public Clustering place() {
        return new Clustering(Bytes.wrap(array, place, placeEnd - place));
    }

    public boolean isLive(long now) {
        boolean startsWithValue = CellKind.of(array[cells] & Cells.KIND) == CellKind.VALUE;
        return (startsWithValue && Cells.keepsRowAlive(array[cells + 1]))
                || new Cells(Bytes.wrap(array, cells, end - cells)).isLive(now);
    }

    /** The row as the chunk has it. */
    public Bytes encoded() {
        return Bytes.wrap(array, start, end - start);
    }
}
