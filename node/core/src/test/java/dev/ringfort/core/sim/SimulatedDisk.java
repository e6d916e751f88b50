package dev.ringfort.core.sim;

import dev.ringfort.core.port.Disk;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A filesystem in memory that keeps, across a power cut, only what {@link Disk} promises and a random part of the rest. */
public final class SimulatedDisk implements Disk {
    private static final int SECTOR = 512;
    private static final long UNLIMITED = 1L << 40;

    private final RandomGenerator random;
    private final Set<Path> folders = new TreeSet<>(Set.of(Path.of("/")));
    private final SortedMap<Path, Content> files = new TreeMap<>();
    private final SortedMap<Path, Content> durableFiles = new TreeMap<>();

    private Consumer<Change> beforeChange = _ -> {};
    private Predicate<Path> unwritable = _ -> false;
    private long capacity = UNLIMITED;
    private long bytesRead;
    private double cachedShare;

    public SimulatedDisk(RandomGenerator random) {
        this.random = random;
    }

    /** The kinds of call that change what the disk holds, or what it would keep. */
    public enum Change {
        CREATE,
        WRITE,
        TRUNCATE,
        SYNC,
        RENAME,
        DELETE,
        SYNC_FOLDER
    }

    /** Runs the hook before every change. By throwing, it makes the call fail without effect. */
    public void beforeEachChange(Consumer<Change> hook) {
        beforeChange = hook;
    }

    /** Makes every attempt to replace one of these files fail. */
    public void refuseToReplace(Predicate<Path> files) {
        unwritable = files;
    }

    /** Makes writes fail that would take all files together past this size. */
    public void setCapacity(long bytes) {
        capacity = bytes;
    }

    /** Makes this share of all reads, by chance, possible without a wait. */
    public void addPageCache(double share) {
        cachedShare = share;
    }

    public long usedBytes() {
        return files.values().stream().mapToLong(Content::size).sum();
    }

    public long bytesRead() {
        return bytesRead;
    }

    /** Inverts one bit of a file, as a bad disk would. */
    public void flipBit(Path path, int position, int bit) {
        Content content = files.get(path);
        content.bytes[position] ^= (byte) (1 << bit);
        content.persist(IntStream.of(position / SECTOR));
    }

    /** Another disk in the same state, down to what is synced and what is not. It has no hook. */
    public SimulatedDisk copy(RandomGenerator chance) {
        var copy = new SimulatedDisk(chance);
        var twins = new IdentityHashMap<Content, Content>();
        files.forEach((path, content) -> copy.files.put(path, twins.computeIfAbsent(content, copy::twinOf)));
        durableFiles.forEach(
                (path, content) -> copy.durableFiles.put(path, twins.computeIfAbsent(content, copy::twinOf)));
        copy.folders.addAll(folders);
        copy.capacity = capacity;
        copy.cachedShare = cachedShare;
        return copy;
    }

    /** Forgets unsynced names, and in each file keeps or loses every unsynced sector by chance. */
    public void cutPower() {
        files.clear();
        durableFiles.replaceAll((_, content) -> content.afterPowerCut());
        files.putAll(durableFiles);
    }

    @Override
    public File create(Path path) {
        beforeChange.accept(Change.CREATE);
        if (!folders.contains(path.getParent())) {
            throw missing(path.getParent());
        }
        Content content = files.computeIfAbsent(path, _ -> new Content(new byte[0]));
        content.truncate(0);
        return content;
    }

    @Override
    public File open(Path path) {
        if (!files.containsKey(path)) {
            throw missing(path);
        }
        return files.get(path);
    }

    @Override
    public boolean exists(Path path) {
        return files.containsKey(path) || folders.contains(path);
    }

    @Override
    public List<Path> list(Path folder) {
        if (!folders.contains(folder)) {
            throw missing(folder);
        }
        return Stream.concat(files.keySet().stream(), folders.stream())
                .filter(path -> folder.equals(path.getParent()))
                .sorted()
                .toList();
    }

    @Override
    public void createFolder(Path folder) {
        if (folders.add(folder)) {
            createFolder(folder.getParent());
        }
    }

    @Override
    public void rename(Path from, Path to) {
        beforeChange.accept(Change.RENAME);
        if (unwritable.test(to)) {
            throw new UncheckedIOException("Input/output error", new IOException());
        }
        if (!files.containsKey(from)) {
            throw missing(from);
        }
        files.put(to, files.remove(from));
    }

    @Override
    public void delete(Path path) {
        beforeChange.accept(Change.DELETE);
        files.remove(path);
        if (folders.remove(path)) {
            syncFolder(path);
        }
    }

    @Override
    public void syncFolder(Path folder) {
        beforeChange.accept(Change.SYNC_FOLDER);
        durableFiles.keySet().removeIf(path -> path.getParent().equals(folder));
        files.forEach((path, content) -> {
            if (path.getParent().equals(folder)) {
                durableFiles.put(path, content);
            }
        });
    }

    @Override
    public long freeBytes(Path folder) {
        return isLimited() ? Math.max(0, capacity - usedBytes()) : capacity;
    }

    private Content twinOf(Content original) {
        var twin = new Content(original.durable.clone());
        twin.bytes = original.bytes.clone();
        twin.size = original.size;
        twin.durableSize = original.durableSize;
        twin.unsyncedSectors.or(original.unsyncedSectors);
        return twin;
    }

    private boolean isLimited() {
        return capacity < UNLIMITED;
    }

    private static UncheckedIOException missing(Path path) {
        return new UncheckedIOException(new NoSuchFileException(path.toString()));
    }

    private final class Content implements File {
        private final BitSet unsyncedSectors = new BitSet();
        private byte[] bytes;
        private int size;
        private byte[] durable;
        private int durableSize;

        Content(byte[] initial) {
            bytes = initial;
            durable = initial.clone();
            size = initial.length;
            durableSize = size;
        }

        Content afterPowerCut() {
            int kept = random.nextInt(Math.min(size, durableSize), Math.max(size, durableSize) + 1);
            persist(unsyncedSectors.stream().filter(_ -> random.nextBoolean()));
            return new Content(Arrays.copyOf(durable, kept));
        }

        @Override
        public void read(long position, ByteBuffer into) {
            if (position + into.remaining() > size) {
                throw new UncheckedIOException(new EOFException("the file ends at byte " + size));
            }
            bytesRead += into.remaining();
            into.put(bytes, (int) position, into.remaining());
        }

        @Override
        public boolean readAtOnce(long position, ByteBuffer into) {
            boolean cached =
                    cachedShare > 0 && position + into.remaining() <= size && random.nextDouble() < cachedShare;
            if (cached) {
                read(position, into);
            }
            return cached;
        }

        @Override
        public void write(long position, ByteBuffer from) {
            beforeChange.accept(Change.WRITE);
            int end = Math.toIntExact(position + from.remaining());
            if (end > size && end - size > freeBytes(Path.of("/"))) {
                throw new UncheckedIOException("No space left on device", new IOException());
            }
            if (end > bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.max(end, 2 * bytes.length));
            }
            from.get(bytes, (int) position, from.remaining());
            unsyncedSectors.set((int) position / SECTOR, Math.ceilDiv(end, SECTOR));
            size = Math.max(size, end);
        }

        @Override
        public long size() {
            return size;
        }

        @Override
        public void truncate(long newSize) {
            beforeChange.accept(Change.TRUNCATE);
            if (newSize < size) {
                Arrays.fill(bytes, (int) newSize, size, (byte) 0);
                unsyncedSectors.set((int) newSize / SECTOR, Math.ceilDiv(size, SECTOR));
                size = (int) newSize;
            }
        }

        @Override
        public void sync() {
            beforeChange.accept(Change.SYNC);
            persist(unsyncedSectors.stream());
            unsyncedSectors.clear();
            durableSize = size;
        }

        @Override
        public void close() {}

        private void persist(IntStream sectors) {
            if (durable.length < bytes.length) {
                durable = Arrays.copyOf(durable, bytes.length);
            }
            sectors.map(sector -> sector * SECTOR)
                    .forEach(at -> System.arraycopy(bytes, at, durable, at, Math.min(SECTOR, bytes.length - at)));
        }
    }
}
