package dev.ringfort.cluster.spool;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.Loop;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records in a folder of numbered files. All records that wait together share one sync. Safe on any thread; futures
 * complete on the worker, and only the constructor waits.
 */
public final class Spool {
    private static final Logger LOG = LoggerFactory.getLogger(Spool.class);
    private static final String SUFFIX = ".spool";
    private static final int SEGMENT_BYTES = 1 << 20;

    /** The JDK stages each transfer in native memory that the thread then keeps. */
    private static final int LARGEST_TRANSFER = 256 << 10;

    /** One file. */
    public static final class Segment {
        private final long number;
        private final long since;

        /** Including what waits to be written. Guarded by the spool. */
        private long bytes;

        /** The worker's own. */
        private long written;

        private Segment(long number, long since, long bytes) {
            this.number = number;
            this.since = since;
            this.bytes = bytes;
        }

        /** None of its records was made before this second. */
        public long since() {
            return since;
        }
    }

    /** Where a record went, and when it is safe there. */
    public record Appended(Segment segment, CompletableFuture<Void> durable) {}

    private record Waiting(Bytes record, CompletableFuture<Void> durable) {}

    private final Disk disk;
    private final Path folder;
    private final Loop worker;
    private final List<Segment> segments = new ArrayList<>();
    private Map<Segment, List<Waiting>> waiting = new LinkedHashMap<>();
    private @Nullable Segment open;
    private long lastNumber;
    private long bytes;
    private long waitingBytes;

    /** An empty one, whose folder is made with its first record. */
    public Spool(Disk disk, Path folder, Loop worker) {
        this.disk = disk;
        this.folder = folder;
        this.worker = worker;
    }

    /** With the files that are in the folder. Waits for the disk. */
    public static Spool open(Disk disk, Path folder, Loop worker) {
        var spool = new Spool(disk, folder, worker);
        if (disk.exists(folder)) {
            disk.list(folder).stream()
                    .filter(path -> String.valueOf(path.getFileName()).matches("\\d{18}\\" + SUFFIX))
                    .forEach(spool::adopt);
            // A kill may have come between a deletion and its sync. That file must not return after a power cut.
            disk.syncFolder(folder);
        }
        return spool;
    }

    public synchronized long bytes() {
        return bytes;
    }

    /** What the heap holds of records that are not written yet. */
    public synchronized long waitingBytes() {
        return waitingBytes;
    }

    /** The second from which its oldest record may date. A record counts until its file is gone for good. */
    public synchronized long oldest() {
        return segments.stream().mapToLong(Segment::since).min().orElse(Long.MAX_VALUE);
    }

    /** Neither this record nor any later one may have been made before {@code since}. */
    public synchronized Appended append(Bytes record, long since) {
        if (open == null || open.bytes >= SEGMENT_BYTES) {
            open = new Segment(++lastNumber, since, 0);
            segments.add(open);
        }
        if (waiting.isEmpty()) {
            worker.execute(this::writeWaiting);
        }
        var durable = new CompletableFuture<Void>();
        waiting.computeIfAbsent(open, _ -> new ArrayList<>()).add(new Waiting(record, durable));
        open.bytes += record.length() + SpoolFormat.RECORD_OVERHEAD;
        bytes += record.length() + SpoolFormat.RECORD_OVERHEAD;
        waitingBytes += record.length();
        return new Appended(open, durable);
    }

    /** Gives all files, oldest first, and appends to none of them any more. */
    public synchronized List<Segment> seal() {
        open = null;
        return List.copyOf(segments);
    }

    /** Of a sealed file. One that is gone has none. */
    public CompletableFuture<List<Bytes>> read(Segment segment) {
        return CompletableFuture.supplyAsync(
                () -> disk.exists(path(segment)) ? SpoolFormat.records(load(path(segment), Long.MAX_VALUE)) : List.of(),
                worker);
    }

    /** Of sealed files. */
    public CompletableFuture<Void> delete(List<Segment> done) {
        return CompletableFuture.runAsync(
                () -> {
                    done.forEach(segment -> disk.delete(path(segment)));
                    if (disk.exists(folder)) {
                        disk.syncFolder(folder);
                    }
                    forget(done);
                },
                worker);
    }

    private synchronized void forget(List<Segment> done) {
        segments.removeAll(new HashSet<>(done));
        bytes = segments.stream().mapToLong(segment -> segment.bytes).sum();
    }

    private synchronized void adopt(Path path) {
        lastNumber = Long.parseLong(String.valueOf(path.getFileName()).replace(SUFFIX, ""));
        OptionalLong since = SpoolFormat.since(load(path, SpoolFormat.HEADER_BYTES), path);
        if (since.isEmpty()) {
            LOG.warn("Deleting {}, whose header is unfinished or damaged", path);
            disk.delete(path);
            return;
        }
        try (Disk.File file = disk.open(path)) {
            segments.add(new Segment(lastNumber, since.getAsLong(), file.size()));
            bytes += file.size();
        }
    }

    private void writeWaiting() {
        Map<Segment, List<Waiting>> taken;
        synchronized (this) {
            taken = waiting;
            waiting = new LinkedHashMap<>();
        }
        taken.forEach((segment, records) -> {
            RuntimeException failure = write(segment, records);
            synchronized (this) {
                waitingBytes -= records.stream()
                        .mapToLong(each -> each.record().length())
                        .sum();
            }
            for (Waiting each : records) {
                var _ = failure == null
                        ? each.durable().complete(null)
                        : each.durable().completeExceptionally(failure);
            }
        });
    }

    /** Returns the failure, if any. The next records then go over what it left, so no sync is trusted for them twice. */
    private @Nullable RuntimeException write(Segment segment, List<Waiting> records) {
        boolean isNew = segment.written == 0;
        var out = new Encoder().raw(isNew ? SpoolFormat.header(segment.since) : Bytes.EMPTY);
        records.forEach(each -> SpoolFormat.record(each.record(), out));
        try {
            if (isNew) {
                disk.createFolder(folder);
            }
            try (Disk.File file = isNew ? disk.create(path(segment)) : disk.open(path(segment))) {
                for (int done = 0; done < out.size(); done += LARGEST_TRANSFER) {
                    Bytes part = out.toBytes().slice(done, Math.min(out.size(), done + LARGEST_TRANSFER));
                    file.write(segment.written + done, part.asBuffer());
                }
                file.sync();
            }
            if (isNew) {
                disk.syncFolder(folder);
            }
            segment.written += out.size();
            return null;
        } catch (UncheckedIOException failure) {
            return failure;
        }
    }

    private Bytes load(Path path, long mostBytes) {
        try (Disk.File file = disk.open(path)) {
            byte[] content = new byte[Math.toIntExact(Math.min(mostBytes, file.size()))];
            for (int done = 0; done < content.length; done += LARGEST_TRANSFER) {
                file.read(done, ByteBuffer.wrap(content, done, Math.min(LARGEST_TRANSFER, content.length - done)));
            }
            return Bytes.wrap(content);
        }
    }

    private Path path(Segment segment) {
        return folder.resolve(String.format(Locale.ROOT, "%018d%s", segment.number, SUFFIX));
    }
}
