package dev.ringfort.cluster.spool;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * The bytes of a spool's file.
 *
 * <pre>
 * file   = header record*
 * header = magic:i32 version:i32 since:i64 crc:i32
 * record = length:i32 bytes crc:i32
 * </pre>
 */
final class SpoolFormat {
    static final int HEADER_BYTES = 20;
    static final int RECORD_OVERHEAD = 2 * Integer.BYTES;

    private static final int MAGIC = 0x52465350; // "RFSP"
    private static final int VERSION = 1;

    private SpoolFormat() {}

    static Bytes header(long since) {
        Encoder out = new Encoder().i32(MAGIC).i32(VERSION).i64(since);
        return out.i32(out.toBytes().crc32c()).toBytes();
    }

    /** Nothing if the header is torn or damaged. */
    static OptionalLong since(Bytes header, Path path) {
        if (header.length() < HEADER_BYTES) {
            return OptionalLong.empty();
        }
        var in = new Decoder(header);
        int magic = in.i32();
        int version = in.i32();
        long since = in.i64();
        if (magic != MAGIC
                || in.i32() != header.slice(0, HEADER_BYTES - Integer.BYTES).crc32c()) {
            return OptionalLong.empty();
        }
        if (version > VERSION) {
            throw new MalformedException(
                    "cannot read %s: a newer Ringfort wrote it, in spool format %d; this one reads up to format %d"
                            .formatted(path, version, VERSION));
        }
        return OptionalLong.of(since);
    }

    static void record(Bytes record, Encoder out) {
        int start = out.size();
        out.i32(record.length()).raw(record);
        out.i32(out.toBytes().slice(start, out.size()).crc32c());
    }

    /** The sound records. A bad one is skipped if its length leads to the next, and otherwise ends the file. */
    static List<Bytes> records(Bytes file) {
        List<Bytes> records = new ArrayList<>();
        for (int at = HEADER_BYTES; file.length() - at >= RECORD_OVERHEAD; ) {
            var in = new Decoder(file.slice(at, file.length()));
            int length = in.i32();
            if (length <= 0 || length > in.remaining() - Integer.BYTES) {
                break;
            }
            Bytes record = in.raw(length);
            if (in.i32() == file.slice(at, at + Integer.BYTES + length).crc32c()) {
                records.add(record);
            }
            at += length + RECORD_OVERHEAD;
        }
        return records;
    }
}
