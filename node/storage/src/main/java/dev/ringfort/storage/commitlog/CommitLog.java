package dev.ringfort.storage.commitlog;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.request.Mutation;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Appends to the log. For one thread, which waits for the disk, except that any may read the figures.
 *
 * <p>A sync is cheapest when the file's size and layout stay as they are. So a segment that is no longer needed becomes
 * the next one, and a new file is filled with zeros ahead of the writes.
 */
public final class CommitLog {
    private static final int LARGEST_STRIDE = 1 << 20;
    private static final String DRAFT = "segment.new";

    private final Disk disk;
    private final Path folder;
    private final IntSupplier wantedSegmentBytes;
    private final Supplier<LogPosition> neededFrom;
    private final AtomicLong syncs = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private Encoder frame = new Encoder();
    private Disk.@Nullable File file;
    private long fileSize;
    private int segmentBytes;
    private LogPosition end;
    private boolean confirmed = true;
    private @Nullable UncheckedIOException failedSync;

    /**
     * Continues after a {@link Replay}, always in a new segment, which is made by the first append.
     *
     * @param neededFrom where a replay would start, by a durable manifest
     */
    public CommitLog(
            Disk disk, Path folder, LogPosition end, IntSupplier wantedSegmentBytes, Supplier<LogPosition> neededFrom) {
        this.disk = disk;
        this.folder = folder;
        this.end = end;
        this.wantedSegmentBytes = wantedSegmentBytes;
        this.neededFrom = neededFrom;
        deleteUnneeded();
        measure();
    }

    /** Whether the folder holds a log, as it always does after {@link #startAfresh}. */
    public static boolean isIn(Path folder, Disk disk) {
        return disk.exists(folder) && !SegmentFormat.numbers(disk, folder).isEmpty();
    }

    /**
     * Begins a segment now, and returns its start. A new log needs that, so that one which was deleted cannot pass for
     * one never written, and a damaged log needs a position that lies past the damage.
     */
    public LogPosition startAfresh() {
        var _ = startSegment();
        return end;
    }

    /** Deletes the segments that were kept to be used again. */
    public void shrink() {
        if (unneeded().findAny().isPresent()) {
            deleteUnneeded();
            measure();
        }
    }

    public long syncs() {
        return syncs.get();
    }

    /** The size of the log's files, including those that wait to be reused. */
    public long bytes() {
        return bytes.get();
    }

    /**
     * Makes the mutations durable, all or none, and returns the position after them. After a failure to write, as on a
     * full disk, a later append may succeed. After a failure to sync none does, since the system may have dropped the
     * data and yet report the next sync as a success.
     */
    public LogPosition append(List<Mutation> mutations) {
        if (failedSync != null) {
            throw failedSync;
        }
        segmentBytes = wantedSegmentBytes.getAsInt();
        write(file == null || end.offset() >= segmentBytes ? startSegment() : file, mutations);
        confirmed = false;
        return end;
    }

    /** Follows the last frame with an empty one, after which damage to it can no longer pass for a torn tail. */
    public void confirm() {
        if (!confirmed && file != null && failedSync == null) {
            write(file, List.of());
            confirmed = true;
        }
    }

    public void close() {
        if (file != null) {
            try (Disk.File last = file) {
                confirm();
                last.truncate(end.offset());
            } finally {
                file = null;
            }
        }
        deleteUnneeded();
    }

    private void write(Disk.File segment, List<Mutation> mutations) {
        frame.clear();
        SegmentFormat.frame(end, mutations, frame);
        int frameEnd = Math.addExact(end.offset(), frame.size());
        if (frameEnd > fileSize) {
            frame.raw(Bytes.wrap(new byte[Math.clamp(segmentBytes - frameEnd, 0, Math.min(frameEnd, LARGEST_STRIDE))]));
        }
        long writtenEnd = (long) end.offset() + frame.size();
        segment.write(end.offset(), frame.toBytes().asBuffer());
        if (writtenEnd > fileSize) {
            bytes.addAndGet(writtenEnd - fileSize);
            fileSize = writtenEnd;
        }
        if (frame.size() > 4 * LARGEST_STRIDE) {
            frame = new Encoder();
        }
        sync(segment::sync);
        syncs.incrementAndGet();
        end = new LogPosition(end.segment(), frameEnd);
    }

    /** The header is durable before the name is, so a segment never lacks one. */
    private Disk.File startSegment() {
        if (file != null) {
            file.close();
            file = null;
        }
        Optional<Path> unneeded = unneeded().findFirst();
        Path draft = unneeded.orElse(folder.resolve(DRAFT));
        Disk.File next = unneeded.isPresent() ? disk.open(draft) : disk.create(draft);
        try {
            next.write(0, SegmentFormat.header(end).asBuffer());
            sync(next::sync);
            disk.rename(draft, SegmentFormat.path(folder, end.segment() + 1));
            sync(() -> disk.syncFolder(folder));
            fileSize = next.size();
        } catch (RuntimeException failure) {
            next.close();
            throw failure;
        }
        file = next;
        end = new LogPosition(end.segment() + 1, SegmentFormat.HEADER_BYTES);
        bytes.addAndGet(unneeded.isPresent() ? 0 : fileSize);
        return next;
    }

    private void sync(Runnable sync) {
        try {
            sync.run();
        } catch (UncheckedIOException failure) {
            failedSync = new UncheckedIOException(
                    "the commit log could not be synced, and takes no more writes until the node restarts: "
                            + failure.getMessage(),
                    requireNonNull(failure.getCause()));
            throw failedSync;
        }
    }

    private Stream<Path> unneeded() {
        int firstNeeded = neededFrom.get().segment();
        return SegmentFormat.numbers(disk, folder).stream()
                .filter(number -> number < firstNeeded)
                .map(number -> SegmentFormat.path(folder, number));
    }

    private void deleteUnneeded() {
        unneeded().forEach(disk::delete);
    }

    private void measure() {
        long total = 0;
        for (int number : SegmentFormat.numbers(disk, folder)) {
            try (Disk.File segment = disk.open(SegmentFormat.path(folder, number))) {
                total += segment.size();
            }
        }
        bytes.set(total);
    }
}
