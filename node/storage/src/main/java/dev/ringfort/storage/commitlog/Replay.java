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
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the log back after a start.
 *
 * <p>A frame is written only once the one before is synced, and a segment begins only once the one before is complete.
 * So only the very last frame can be torn, and a bad frame with anything sound after it is damage. Every frame names
 * its own position, so the replay goes on past damage with the next sound one.
 */
public final class Replay {
    private static final Logger LOG = LoggerFactory.getLogger(Replay.class);

    private final Disk disk;
    private final Path folder;
    private final BiConsumer<List<Mutation>, LogPosition> groups;
    private final BiConsumer<LogPosition, String> losses;

    /**
     * @param groups is given each frame's mutations, and the position after it
     * @param losses is told, before any later group, that synced writes before a position are gone, and why
     */
    public Replay(
            Disk disk,
            Path folder,
            BiConsumer<List<Mutation>, LogPosition> groups,
            BiConsumer<LogPosition, String> losses) {
        this.disk = disk;
        this.folder = folder;
        this.groups = groups;
        this.losses = losses;
    }

    /**
     * Replays all that follows {@code start}, and returns where the log ends.
     *
     * @throws MalformedException if a segment is from a newer release
     */
    public LogPosition from(LogPosition start) {
        disk.createFolder(folder);
        // A killed process may have left names and frames that can be read, but are not durable yet.
        disk.syncFolder(folder);
        List<Integer> numbers = SegmentFormat.numbers(disk, folder);
        int last = Math.max(start.segment(), numbers.isEmpty() ? 0 : numbers.getLast());
        LogPosition end = start;
        for (int number = Math.max(1, start.segment()); number <= last; number++) {
            var from = new LogPosition(number, number == start.segment() ? start.offset() : SegmentFormat.HEADER_BYTES);
            if (numbers.contains(number)) {
                end = replay(load(number, number == last), from, end);
            } else {
                end = from;
                loseRestOf(number, "it is missing");
            }
        }
        return end;
    }

    private LogPosition replay(Bytes segment, LogPosition from, LogPosition reached) {
        int number = from.segment();
        checkHeader(segment, number, reached);
        if (from.offset() > segment.length()) {
            loseRestOf(number, "it is cut short");
        }
        int end = from.offset();
        for (int offset = end; offset < segment.length(); ) {
            Bytes payload = SegmentFormat.payloadAt(segment, number, offset);
            if (payload == null) {
                offset += SegmentFormat.ALIGNMENT;
                continue;
            }
            if (offset > end) {
                losses.accept(new LogPosition(number, offset), complaint(number, damagedAt(end)));
            }
            offset += SegmentFormat.frameBytes(payload);
            end = offset;
            groups.accept(mutations(payload), new LogPosition(number, end));
        }
        return new LogPosition(number, end);
    }

    private void checkHeader(Bytes segment, int number, LogPosition reached) {
        OptionalInt previousEnd;
        try {
            previousEnd = SegmentFormat.previousEnd(segment, number);
        } catch (MalformedException newer) {
            throw new MalformedException(complaint(number, newer.getMessage()));
        }
        if (previousEnd.isPresent()) {
            if (reached.segment() < number && reached.offset() < previousEnd.getAsInt()) {
                loseRestOf(reached.segment(), damagedAt(reached.offset()));
            }
        } else if (SegmentFormat.payloadAt(segment, number, SegmentFormat.HEADER_BYTES) != null) {
            LOG.warn("The header of {} is damaged, but its frames do without", SegmentFormat.path(folder, number));
        } else {
            loseRestOf(number, "its header is damaged");
        }
    }

    private Bytes load(int number, boolean sync) {
        try (Disk.File file = disk.open(SegmentFormat.path(folder, number))) {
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

    private static List<Mutation> mutations(Bytes payload) {
        List<Mutation> mutations = new ArrayList<>();
        for (var in = new Decoder(payload); in.hasMore(); ) {
            mutations.add(Mutation.decode(in));
        }
        return mutations;
    }

    private void loseRestOf(int number, String reason) {
        losses.accept(new LogPosition(number + 1, 0), complaint(number, reason));
    }

    private static String damagedAt(int offset) {
        return "acknowledged writes at byte " + offset + " are damaged";
    }

    private String complaint(int number, @Nullable String reason) {
        return "cannot read " + SegmentFormat.path(folder, number) + ": " + reason;
    }
}
