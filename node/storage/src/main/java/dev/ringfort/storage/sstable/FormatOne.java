package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.schema.TableId;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file of format 1 from start to end, so that it can be written again in the present format. For one thread.
 *
 * <pre>
 * file    = storedBlock* summary footer
 * summary = table:i64 firstToken:i64 mixesKeys:u8 simple:u8 columns:i64 newest:i64 list(entry) filter
 * entry   = lastToken:i64 storedBytes:varint fragments:varint continues:u8
 * </pre>
 */
final class FormatOne implements Cursor<Partition> {
    private static final int BYTES_BEFORE_ENTRIES = 3 * Long.BYTES + 2;

    private record Listed(long lastToken, int storedBytes, int fragments, boolean continues) {}

    final TableId table;
    private final Disk.File file;
    private final Cursor<Partition> partitions;
    private long offset;

    FormatOne(Disk.File file, Decoder summary) {
        this.file = file;
        table = TableId.decode(summary);
        var _ = summary.raw(BYTES_BEFORE_ENTRIES);
        partitions = new Stitcher(
                Cursor.concat(summary.list(in -> new Listed(in.i64(), in.count(), in.count(), in.bool())), this::load));
    }

    /** The entries of each partition must be read to their end. */
    @Override
    public @Nullable Partition next() {
        return partitions.next();
    }

    private Cursor<Stitcher.Found> load(Listed listed) {
        Bytes bytes = Codec.restore(BlockReader.read(file, offset, listed.storedBytes()), offset);
        if (bytes == null) {
            throw new MalformedException("the block at byte " + offset + " is damaged (the checksum does not match)");
        }
        offset += listed.storedBytes();
        return Stitcher.of(new Block(listed.fragments(), new BlockBytes.OnHeap(bytes)), listed.fragments(), false);
    }
}
