package dev.ringfort.storage.commitlog;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.request.Mutation;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the log back after a start.
 *
 * <p>A frame is written only once the one before is synced, and a segment begins only once the one before is complete.
 * So only the very last frame can be torn, and a bad frame with anything sound after it is damage.
 */
public final class Replay {
    private final Disk disk;
    private final Path folder;
    private final BiConsumer<List<Mutation>, LogPosition> groups;

    /** {@code groups} is given each frame's mutations, and the position after it. */
    public Replay(Disk disk, Path folder, BiConsumer<List<Mutation>, LogPosition> groups) {
        this.disk = disk;
        this.folder = folder;
        this.groups = groups;
    }

    /**
     * Replays all that follows {@code start}, and returns where the log ends.
     *
     * @throws MalformedException if something that was synced is damaged or missing
     */
    public LogPosition from(LogPosition start) {
        disk.createFolder(folder);
        // A killed process may have left names and frames that can be read, but are not durable yet.
        disk.syncFolder(folder);
        List<Integer> numbers = SegmentFormat.numbers(disk, folder);
        int last = Math.max(start.segment(), numbers.isEmpty() ? 0 : numbers.getLast());
        LogPosition end = start;
        for (int number = Math.max(1, start.segment()); number <= last; number++) {
            int offset = number == start.segment() ? start.offset() : SegmentFormat.HEADER_BYTES;
            end = replay(new LogPosition(number, offset), end, number == last);
        }
        return end;
    }

    private LogPosition replay(LogPosition from, LogPosition reached, boolean isLast) {
        int number = from.segment();
        Bytes segment = load(number, isLast);
        int previousEnd = checkHeader(segment, number);
        if (reached.segment() < number && reached.offset() < previousEnd) {
            throw damaged(reached);
        }
        if (from.offset() > segment.length()) {
            throw unreadable(number, "it is cut short");
        }
        int offset = from.offset();
        for (Bytes payload; (payload = SegmentFormat.payloadAt(segment, number, offset)) != null; ) {
            offset += SegmentFormat.frameBytes(payload);
            groups.accept(mutations(payload), new LogPosition(number, offset));
        }
        var end = new LogPosition(number, offset);
        for (int later = offset; isLast && later < segment.length(); later += SegmentFormat.ALIGNMENT) {
            if (SegmentFormat.payloadAt(segment, number, later) != null) {
                throw damaged(end);
            }
        }
        return end;
    }

    private Bytes load(int number, boolean sync) {
        Path path = SegmentFormat.path(folder, number);
        if (!disk.exists(path)) {
            throw unreadable(number, "it is missing");
        }
        try (Disk.File file = disk.open(path)) {
            if (sync) {
                file.sync();
            }
            ByteBuffer segment = ByteBuffer.allocate(Math.toIntExact(file.size()));
            // In pieces, because the JDK stages each read in native memory that it then keeps.
            while (segment.position() < segment.capacity()) {
                segment.limit(Math.min(segment.capacity(), segment.position() + (1 << 20)));
                file.read(segment.position(), segment);
            }
            return Bytes.wrap(segment.array());
        }
    }

    private int checkHeader(Bytes segment, int number) {
        try {
            return SegmentFormat.previousEnd(segment, number);
        } catch (MalformedException malformed) {
            throw unreadable(number, malformed.getMessage());
        }
    }

    private static List<Mutation> mutations(Bytes payload) {
        List<Mutation> mutations = new ArrayList<>();
        for (var in = new Decoder(payload); in.hasMore(); ) {
            mutations.add(Mutation.decode(in));
        }
        return mutations;
    }

    private MalformedException damaged(LogPosition at) {
        return unreadable(at.segment(), "acknowledged writes at byte " + at.offset() + " are damaged");
    }

    private MalformedException unreadable(int number, @Nullable String reason) {
        return new MalformedException("cannot read " + SegmentFormat.path(folder, number) + ": " + reason);
    }
}
