package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.memory.References;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder of all SSTables, which makes, opens, closes and deletes them. Safe on any thread. */
public final class SsTableFolder {
    private static final Logger LOG = LoggerFactory.getLogger(SsTableFolder.class);
    private static final String SUFFIX = ".sst";

    private final Disk disk;
    private final Path folder;
    private final BlockCache cache;
    private final Executor io;
    private final References users;
    private final long largestFile;
    private final AtomicLong lastNumber = new AtomicLong();
    private final AtomicLong openBytes = new AtomicLong();

    /**
     * Waits for the disk.
     *
     * @param users counts each file until it is closed, as a user of the cache
     * @param largestFile the size after which a file ends with its current token
     */
    public SsTableFolder(Disk disk, Path folder, BlockCache cache, Executor io, References users, long largestFile) {
        this.disk = disk;
        this.folder = folder;
        this.cache = cache;
        this.io = io;
        this.users = users;
        this.largestFile = largestFile;
        disk.createFolder(folder);
        numbers().forEach(number -> lastNumber.accumulateAndGet(number, Math::max));
    }

    /** The size of all open files, including those that only wait for their last reader. */
    public long bytes() {
        return openBytes.get();
    }

    /** Deletes what flushes and compactions left behind when they were cut short. */
    public void deleteAllBut(Set<Long> kept) {
        numbers().filter(number -> !kept.contains(number)).forEach(number -> disk.delete(path(number)));
    }

    /** The caller holds the file's first reference. */
    public SsTable open(long number, TableId table) {
        if (!disk.exists(path(number))) {
            throw unreadable(number, "it is missing");
        }
        Disk.File file = disk.open(path(number));
        try {
            Summary summary = Summary.read(file);
            if (!summary.table().equals(table)) {
                throw new MalformedException("it belongs to table " + summary.table() + ", not " + table);
            }
            return new SsTable(
                    this,
                    number,
                    file,
                    summary,
                    new AtomicLongArray(summary.index().blocks()));
        } catch (RuntimeException failure) {
            file.close();
            throw failure instanceof MalformedException ? unreadable(number, failure.getMessage()) : failure;
        }
    }

    /**
     * Writes partitions, in key order and with entries forward, to as many files as they need. The caller holds their
     * first references, and they survive a power cut after {@link #syncNames}. A failure leaves no file behind.
     *
     * @param checkpoint runs often, and may abandon the work by throwing
     */
    public List<SsTable> write(TableId table, Cursor<Partition> partitions, Runnable checkpoint) {
        List<SsTable> files = new ArrayList<>();
        try {
            for (Partition next = partitions.next(); next != null; ) {
                next = writeFile(table, next, partitions, checkpoint, files);
            }
            return files;
        } catch (RuntimeException failure) {
            files.forEach(SsTableFolder::discard);
            throw failure;
        }
    }

    public void syncNames() {
        disk.syncFolder(folder);
    }

    /** Gives up the first reference to a file that no manifest has ever listed. */
    public static void discard(SsTable file) {
        file.markObsolete();
        file.references().release();
    }

    BlockCache cache() {
        return cache;
    }

    References track(long number, Disk.File file, long bytes, BooleanSupplier obsolete) {
        users.acquire();
        openBytes.addAndGet(bytes);
        return new References(() -> io.execute(() -> {
            close(number, file, obsolete.getAsBoolean());
            openBytes.addAndGet(-bytes);
            users.release();
        }));
    }

    MalformedException unreadable(long number, @Nullable String reason) {
        return new MalformedException("cannot read " + path(number) + ": " + reason);
    }

    /** Returns the first partition that did not go into the file. */
    private @Nullable Partition writeFile(
            TableId table, Partition first, Cursor<Partition> rest, Runnable checkpoint, List<SsTable> files) {
        long number = lastNumber.incrementAndGet();
        Disk.File file = disk.create(path(number));
        boolean kept = false;
        try {
            // While all the data fits the cache with room to spare, no read should have to fetch what was just written.
            var writer = new SsTableWriter(file, bytes() + largestFile <= cache.capacity() ? cache : null);
            Partition next = first;
            for (; next != null && !writer.endsBefore(next.key().token(), largestFile); next = rest.next()) {
                writer.add(next, checkpoint);
            }
            if (!writer.isEmpty()) {
                files.add(new SsTable(this, number, file, writer.finish(table), writer.cachePositions()));
                kept = true;
            }
            return next;
        } finally {
            if (!kept) {
                close(number, file, true);
            }
        }
    }

    private void close(long number, Disk.File file, boolean delete) {
        try {
            file.close();
            if (delete) {
                disk.delete(path(number));
            }
        } catch (UncheckedIOException failure) {
            LOG.warn("Could not dispose of {}; the next start will", path(number), failure);
        }
    }

    private Stream<Long> numbers() {
        return disk.list(folder).stream()
                .map(path -> path.getFileName().toString())
                .filter(name -> name.matches("\\d{1,18}\\" + SUFFIX))
                .map(name -> Long.valueOf(name.substring(0, name.length() - SUFFIX.length())));
    }

    private Path path(long number) {
        return folder.resolve(String.format(Locale.ROOT, "%010d%s", number, SUFFIX));
    }
}
