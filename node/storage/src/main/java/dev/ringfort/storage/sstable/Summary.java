package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.schema.TableId;

/**
 * The end of a file, which stays in memory while the file is open.
 *
 * <pre>
 * summary = table:i64 firstToken:i64 mixesKeys:u8 contents blocks:varint indexEntry*blocks filter
 * footer  = summaryOffset:i64 version:i32 magic:i32 crc:i32
 * </pre>
 *
 * @param mixesKeys whether any two keys in the file have the same token
 */
record Summary(
        TableId table, long firstToken, boolean mixesKeys, Contents contents, BlockIndex index, BloomFilter filter) {
    private static final int VERSION = 1;
    private static final int MAGIC = 0x52465354; // "RFST"
    private static final int FOOTER_BYTES = Long.BYTES + 3 * Integer.BYTES;

    /** The summary and the footer. */
    Bytes encode() {
        var out = new Encoder();
        table.encode(out);
        contents.encode(out.i64(firstToken).bool(mixesKeys));
        index.encode(out);
        filter.encode(out);
        out.i64(index.offset(index.blocks())).i32(VERSION).i32(MAGIC);
        return out.i32(out.toBytes().crc32c()).toBytes();
    }

    static Summary read(Disk.File file) {
        long size = file.size();
        if (size < FOOTER_BYTES) {
            throw new MalformedException("it is cut short");
        }
        var footer = new Decoder(SsTable.read(file, size - FOOTER_BYTES, FOOTER_BYTES));
        long offset = footer.i64();
        int version = footer.i32();
        if (footer.i32() != MAGIC || offset < 0 || offset > size - FOOTER_BYTES || size - offset > Integer.MAX_VALUE) {
            throw new MalformedException("it is cut short, or its footer is damaged");
        }
        Bytes checked = SsTable.read(file, offset, (int) (size - offset) - Integer.BYTES);
        if (checked.crc32c() != footer.i32()) {
            throw new MalformedException("its summary is damaged (the checksum does not match)");
        }
        if (version > VERSION) {
            throw new MalformedException(
                    "a newer Ringfort wrote it, in SSTable format %d; this one reads up to format %d"
                            .formatted(version, VERSION));
        }
        var in = new Decoder(checked);
        return new Summary(
                TableId.decode(in),
                in.i64(),
                in.bool(),
                Contents.decode(in),
                BlockIndex.decode(in),
                BloomFilter.decode(in));
    }
}
