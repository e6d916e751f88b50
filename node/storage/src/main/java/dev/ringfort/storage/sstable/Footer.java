package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Disk;

/**
 * The last bytes of a file, which are the same in every format.
 *
 * <pre>
 * footer = summaryOffset:i64 version:i32 magic:i32 crc:i32
 * </pre>
 *
 * @param summary checked, and followed by the footer's own fields
 */
record Footer(int version, Bytes summary) {
    private static final int MAGIC = 0x52465354; // "RFST"
    private static final int BYTES = Long.BYTES + 3 * Integer.BYTES;
    private static final int LARGEST_SUMMARY = 64 << 20;

    /** Ends a summary that will lie at the offset. */
    static Bytes seal(Encoder summary, long offset, int version) {
        summary.i64(offset).i32(version).i32(MAGIC);
        return summary.i32(summary.toBytes().crc32c()).toBytes();
    }

    /** Gives a {@link MalformedException} if it or the summary is damaged. */
    static Footer read(Disk.File file) {
        long size = file.size();
        if (size < BYTES) {
            throw new MalformedException("it is cut short");
        }
        var footer = new Decoder(BlockReader.read(file, size - BYTES, BYTES));
        long offset = footer.i64();
        int version = footer.i32();
        if (footer.i32() != MAGIC || offset < 0 || offset > size - BYTES || size - offset > LARGEST_SUMMARY) {
            throw new MalformedException("it is cut short, or its footer is damaged");
        }
        Bytes checked = BlockReader.read(file, offset, (int) (size - offset) - Integer.BYTES);
        if (checked.crc32c() != footer.i32()) {
            throw new MalformedException("its summary is damaged (the checksum does not match)");
        }
        return new Footer(version, checked);
    }
}
