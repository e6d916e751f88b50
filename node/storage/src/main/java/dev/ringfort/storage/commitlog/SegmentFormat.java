package dev.ringfort.storage.commitlog;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.request.Mutation;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a segment.
 *
 * <pre>
 * segment = header frame* anything
 * header  = magic:i32 version:i32 number:i32 previousEnd:i32 zero:i32 crc:i32
 * frame   = position:i64 length:i32 mutation* crc:i32 padding
 * </pre>
 *
 * A frame names its own position, so none left from the file's earlier use can pass for a new one.
 */
final class SegmentFormat {
    static final int HEADER_BYTES = 24;
    static final int ALIGNMENT = Long.BYTES;

    private static final int MAGIC = 0x5246434c; // "RFCL"
    private static final int VERSION = 1;
    private static final int FRAME_HEAD_BYTES = Long.BYTES + Integer.BYTES;
    private static final String SUFFIX = ".log";

    private SegmentFormat() {}

    static Path path(Path folder, int number) {
        return folder.resolve(String.format(Locale.ROOT, "%010d%s", number, SUFFIX));
    }

    /** In ascending order. */
    static List<Integer> numbers(Disk disk, Path folder) {
        return disk.list(folder).stream()
                .map(path -> path.getFileName().toString())
                .filter(name -> name.matches("\\d{10}\\" + SUFFIX))
                .map(name -> Integer.valueOf(name.substring(0, name.length() - SUFFIX.length())))
                .toList();
    }

    /** The header of the segment that follows the one which ends at {@code previous}. */
    static Bytes header(LogPosition previous) {
        Encoder out = new Encoder().i32(MAGIC).i32(VERSION).i32(previous.segment() + 1);
        out.i32(previous.offset()).i32(0);
        return out.i32(out.toBytes().crc32c()).toBytes();
    }

    /**
     * The offset at which the segment before this one ends, unless the header is damaged.
     *
     * @throws MalformedException if it is from a newer release
     */
    static OptionalInt previousEnd(Bytes header, int number) {
        if (header.length() < HEADER_BYTES) {
            return OptionalInt.empty();
        }
        var in = new Decoder(header);
        Bytes checked = in.raw(HEADER_BYTES - Integer.BYTES);
        var fields = new Decoder(checked);
        if (in.i32() != checked.crc32c() || fields.i32() != MAGIC) {
            return OptionalInt.empty();
        }
        int version = fields.i32();
        if (version > VERSION) {
            throw new MalformedException(
                    "a newer Ringfort wrote it, in commit log format %d; this one reads up to format %d"
                            .formatted(version, VERSION));
        }
        return fields.i32() == number ? OptionalInt.of(fields.i32()) : OptionalInt.empty();
    }

    /** Writes a frame into an empty encoder. */
    static void frame(LogPosition position, List<Mutation> mutations, Encoder out) {
        out.i64(position.packed()).i32(0);
        for (Mutation mutation : mutations) {
            mutation.encode(out);
        }
        out.toBytes().asBuffer().putInt(Long.BYTES, out.size() - FRAME_HEAD_BYTES);
        out.i32(out.toBytes().crc32c());
        while (out.size() % ALIGNMENT != 0) {
            out.u8(0);
        }
    }

    /** The mutations of the sound frame at this position of the segment, or null if there is none. */
    static @Nullable Bytes payloadAt(Bytes segment, int number, int offset) {
        if (segment.length() - offset < FRAME_HEAD_BYTES + Integer.BYTES) {
            return null;
        }
        var in = new Decoder(segment.slice(offset, segment.length()));
        if (in.i64() != new LogPosition(number, offset).packed()) {
            return null;
        }
        int length = in.i32();
        if (length < 0 || length > in.remaining() - Integer.BYTES) {
            return null;
        }
        Bytes payload = in.raw(length);
        return in.i32()
                        == segment.slice(offset, offset + FRAME_HEAD_BYTES + length)
                                .crc32c()
                ? payload
                : null;
    }

    static int frameBytes(Bytes payload) {
        return (FRAME_HEAD_BYTES + payload.length() + Integer.BYTES + ALIGNMENT - 1) & -ALIGNMENT;
    }
}
