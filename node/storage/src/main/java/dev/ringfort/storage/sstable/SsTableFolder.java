package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Decoder;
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
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder of all SSTables, which makes, opens, closes and deletes them. Safe on any thread. */
public final class SsTableFolder {
    private static final Logger LOG = LoggerFactory.getLogger(SsTableFolder.class);
    private static final String SUFFIX = ".sst";
    private static final String SET_ASIDE = ".damaged";
    private static final String DRAFT = "upgrade.new";

    /**
     * What to write a file for.
     *
     * @param mostBytes the size after which a file ends with its current token
     * @param checkpoint runs often, and may abandon the work by throwing
     */
    public record Order(TableId table, Packing packing, long mostBytes, Runnable checkpoint) {}

    /**
     * The outcome of writing one file.
     *
     * @param file null if the partitions held nothing; the caller holds its first reference
     * @param next the first partition that did not go into it
     */
    public record Written(@Nullable SsTable file, @Nullable Partition next) {}

    private final Disk disk;
    private final Path folder;
    private final BlockCache cache;
    private final Executor io;
    private final References users;
    private final AtomicLong lastNumber = new AtomicLong();
    private final AtomicLong openBytes = new AtomicLong();
    private final AtomicLong plainBytes = new AtomicLong();

    /**
     * Waits for the disk.
     *
     * @param users counts each file until it is closed, as a user of the cache
     */
    public SsTableFolder(Disk disk, Path folder, BlockCache cache, Executor io, References users) {
        this.disk = disk;
        this.folder = folder;
        this.cache = cache;
        this.io = io;
        this.users = users;
        disk.createFolder(folder);
        Stream.concat(numbers(SUFFIX), numbers(SUFFIX + SET_ASIDE)).forEach(this::noteTaken);
    }

    /** The size of all open files, including those that only wait for their last reader. */
    public long bytes() {
        return openBytes.get();
    }

    /** Deletes what flushes and compactions left behind when they were cut short. */
    public void deleteAllBut(Set<Long> kept) {
        numbers(SUFFIX).filter(number -> !kept.contains(number)).forEach(number -> disk.delete(path(number)));
    }

    /**
     * The caller holds the file's first reference. One that is missing or damaged is given all the same, and fails every
     * read.
     *
     * @throws MalformedException if the file is from a newer release
     */
    public SsTable open(long number, TableId table) {
        return open(number, path(number), table);
    }

    /** The same for a file that must have this {@link SsTable#checksum}. */
    public SsTable open(long number, TableId table, int checksum) {
        SsTable found = open(number, table);
        if (found.checksum().orElse(checksum) == checksum) {
            return found;
        }
        found.references().release();
        return new SsTable(
                this,
                number,
                path(number),
                new SsTable.Unreadable("it is not the file that was written under this name"));
    }

    SsTable open(long number, Path path, TableId table) {
        noteTaken(number);
        if (!disk.exists(path)) {
            return new SsTable(this, number, path, new SsTable.Unreadable("it is missing"));
        }
        Disk.File file = disk.open(path);
        SsTable.State state = null;
        try {
            state = examine(path, file, table);
        } finally {
            if (!(state instanceof SsTable.Open)) {
                file.close();
            }
        }
        return state == null ? open(number, path, table) : new SsTable(this, number, path, state);
    }

    /**
     * Writes partitions, in key order and with entries forward, to as many files as they need. The caller holds their
     * first references, and they survive a power cut after {@link #syncNames}. A failure leaves no file behind.
     */
    public List<SsTable> writeAll(Order order, Cursor<Partition> partitions) {
        List<SsTable> files = new ArrayList<>();
        try {
            for (Partition next = partitions.next(); next != null; ) {
                Written written = writeOne(order, next, partitions);
                Optional.ofNullable(written.file()).ifPresent(files::add);
                next = written.next();
            }
            return files;
        } catch (RuntimeException | OutOfMemoryError failure) {
            files.forEach(SsTableFolder::discard);
            throw failure;
        }
    }

    /** The same, but stops when one file is full. */
    public Written writeOne(Order order, Partition first, Cursor<Partition> rest) {
        long number = nextNumber();
        return write(number, path(number), order, first, rest);
    }

    Written write(long number, Path path, Order order, Partition first, Cursor<Partition> rest) {
        Disk.File file = disk.create(path);
        SsTable kept = null;
        try {
            var writer = new SsTableWriter(file, order.packing(), cacheWhileAllFits(number));
            Partition next = first;
            for (; next != null && !writer.endsBefore(next.key().token(), order.mostBytes()); next = rest.next()) {
                writer.add(next, order.checkpoint());
            }
            if (!writer.isEmpty()) {
                kept = new SsTable(this, number, path, new SsTable.Open(file, writer.finish(order.table())));
            }
            return new Written(kept, next);
        } finally {
            if (kept == null) {
                abandon(path, file);
            }
        }
    }

    public FileDraft newDraft() {
        long number = nextNumber();
        return new FileDraft(this, number, disk.create(path(number)));
    }

    public void syncNames() {
        disk.syncFolder(folder);
    }

    /** Gives up the first reference to a file that no manifest has ever listed. */
    public static void discard(SsTable file) {
        file.markObsolete();
        file.references().release();
    }

    void abandon(Path path, Disk.File unfinished) {
        tidy(path, () -> {
            unfinished.close();
            disk.delete(path);
        });
    }

    long nextNumber() {
        return lastNumber.incrementAndGet();
    }

    List<Path> list() {
        return disk.list(folder);
    }

    BlockCache cache() {
        return cache;
    }

    /** While all the data fits with room to spare, there is nothing for the cache to choose between. */
    boolean fitsCache() {
        return fitsCacheWith(0);
    }

    References track(SsTable file) {
        users.acquire();
        openBytes.addAndGet(file.bytes());
        plainBytes.addAndGet(file.plainBytes());
        return new References(() -> io.execute(() -> {
            file.releaseCompanions();
            tidy(file.path(), () -> close(file));
            openBytes.addAndGet(-file.bytes());
            plainBytes.addAndGet(-file.plainBytes());
            users.release();
        }));
    }

    /** Why an open file could not be opened again, if so. */
    Optional<String> faultOfSummary(SsTable file) {
        if (!disk.exists(file.path())) {
            return Optional.of(file.complaint("it is missing"));
        }
        try {
            var _ = Footer.read(file.handle());
            return Optional.empty();
        } catch (MalformedException | UncheckedIOException failure) {
            return Optional.of(file.complaint(failure.getMessage()));
        }
    }

    static String complaint(Path path, @Nullable String reason) {
        return "cannot read " + path + ": " + reason;
    }

    private boolean fitsCacheWith(long moreBytes) {
        return plainBytes.get() + moreBytes <= cache.capacity() - cache.capacity() / 4;
    }

    private SsTableWriter.Onlooker cacheWhileAllFits(long number) {
        var seen = new AtomicLong();
        return (id, block) -> {
            if (fitsCacheWith(seen.addAndGet(block.length()))) {
                cache.add(BlockReader.key(number, id), block);
            }
        };
    }

    /** Null if the file was of an older format, and has been replaced. */
    private SsTable.@Nullable State examine(Path path, Disk.File file, TableId table) {
        Footer footer;
        try {
            footer = Footer.read(file);
            if (footer.version() == 1) {
                upgrade(path, new FormatOne(file, new Decoder(footer.summary())));
                return null;
            }
        } catch (MalformedException damaged) {
            return new SsTable.Unreadable(String.valueOf(damaged.getMessage()));
        }
        if (footer.version() > Summary.VERSION) {
            throw new MalformedException(complaint(
                    path,
                    "a newer Ringfort wrote it, in SSTable format %d; this one reads up to format %d"
                            .formatted(footer.version(), Summary.VERSION)));
        }
        Summary summary = Summary.decode(new Decoder(footer.summary()));
        return summary.table().equals(table)
                ? new SsTable.Open(file, summary)
                : new SsTable.Unreadable("it belongs to table " + summary.table() + ", not " + table);
    }

    /** Either version of the file has the same data, so a power cut may leave either. */
    private void upgrade(Path path, FormatOne old) {
        Path draft = folder.resolve(DRAFT);
        try (Disk.File file = disk.create(draft)) {
            var writer = new SsTableWriter(file, Packing.DEFAULT, (_, _) -> {});
            for (Partition partition = old.next(); partition != null; partition = old.next()) {
                writer.add(partition, () -> {});
            }
            var _ = writer.finish(old.table);
        }
        disk.rename(draft, path);
    }

    private void close(SsTable file) {
        if (file.state() instanceof SsTable.Open open) {
            open.handle().close();
        }
        Path path = file.path();
        if (file.isObsolete() && file.isDamaged() && path.equals(path(file.number())) && disk.exists(path)) {
            disk.rename(path, setAside(file.number()));
            LOG.warn("{} is no longer needed, and has been set aside as {}", path, setAside(file.number()));
        } else if (file.isObsolete()) {
            disk.delete(path);
        }
    }

    private void tidy(Path path, Runnable work) {
        try {
            work.run();
        } catch (UncheckedIOException failure) {
            LOG.warn("Could not dispose of {}; the next start will", path, failure);
        }
    }

    void noteTaken(long number) {
        lastNumber.accumulateAndGet(number, Math::max);
    }

    private Stream<Long> numbers(String suffix) {
        return disk.list(folder).stream()
                .map(path -> path.getFileName().toString())
                .filter(name -> name.matches("\\d{1,18}\\Q" + suffix + "\\E"))
                .map(name -> Long.valueOf(name.substring(0, name.length() - suffix.length())));
    }

    Path path(long number) {
        return folder.resolve(String.format(Locale.ROOT, "%010d%s", number, SUFFIX));
    }

    private Path setAside(long number) {
        return folder.resolve(path(number).getFileName() + SET_ASIDE);
    }
}
