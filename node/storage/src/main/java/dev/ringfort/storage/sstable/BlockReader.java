package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Disk;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** Fetches a file's blocks from the cache or the disk, and checks all that the disk gives. For one thread. */
final class BlockReader {
    private static final int READ_AHEAD = 64 << 10;

    /** What one read may take of a file without a wait, and so without letting the event loop do anything else. */
    private static final int MOST_AT_ONCE = 512 << 10;

    /** The JDK stages each read in native memory that the thread then keeps. */
    private static final int LARGEST_READ = 256 << 10;

    private final SsTable file;
    private final Access access;
    private Bytes ahead = Bytes.EMPTY;
    private long aheadOffset;
    private long lastEnd = -1;
    private int heldLarge;
    private int takenAtOnce;

    BlockReader(SsTable file, Access access) {
        this.file = file;
        this.access = access;
    }

    static Bytes read(Disk.File file, long offset, int length) {
        byte[] bytes = new byte[length];
        read(file, offset, ByteBuffer.wrap(bytes));
        return Bytes.wrap(bytes);
    }

    static void read(Disk.File file, long offset, ByteBuffer into) {
        for (int done = 0; done < into.limit(); done += LARGEST_READ) {
            file.read(offset + done, into.slice(done, Math.min(LARGEST_READ, into.limit() - done)));
        }
    }

    static DamagedFileException damaged(SsTable file, long offset) {
        return new DamagedFileException(
                file, "the block at byte " + offset + " is damaged (the checksum does not match)");
    }

    static DamagedFileException unreadable(SsTable file, long offset, UncheckedIOException failure) {
        return new DamagedFileException(file, "the disk does not give byte " + offset + ": " + failure.getMessage());
    }

    static long key(long file, int block) {
        return file << Integer.SIZE | block;
    }

    Section section(int number) {
        Sections sections = file.summary().sections();
        return new Section(sections, number, fetch(Section.placeOfIndex(sections, number), true));
    }

    Block block(Section.Place place) {
        int large = place.storedBytes() > Block.LARGE ? place.storedBytes() : 0;
        if (access.mayWait()) {
            access.exchange(heldLarge, large);
            heldLarge = large;
        }
        return new Block(place.fragments(), fetch(place, false));
    }

    private BlockBytes fetch(Section.Place place, boolean isIndex) {
        if (access.way() == Access.Way.DISK) {
            return new BlockBytes.OnHeap(load(place, isIndex));
        }
        BlockCache cache = file.folder().cache();
        long key = key(file.number(), place.id());
        BlockCache.Cached cached = cache.find(key);
        if (cached != null && access.way() == Access.Way.LOOKUP) {
            cached.renew();
        }
        if (!access.mayWait()) {
            return cached != null ? cached : keptIfWorthIt(key, loadAtOnce(place), isIndex);
        }
        if (cached != null && isIndex) {
            return new CachedIndex(cached, place);
        }
        Bytes block = cached == null ? null : cached.copy();
        return block != null ? new BlockBytes.OnHeap(block) : keptIfWorthIt(key, load(place, isIndex), isIndex);
    }

    private BlockBytes keptIfWorthIt(long key, Bytes block, boolean isIndex) {
        BlockCache cache = file.folder().cache();
        if (file.folder().fitsCache() || (access.way() == Access.Way.LOOKUP && (isIndex || cache.missesAgain(key)))) {
            cache.add(key, block);
        }
        return new BlockBytes.OnHeap(block);
    }

    /** Few of an index's bytes are needed, so it is read in the cache for as long as it stays there. */
    private final class CachedIndex implements BlockBytes {
        private final Section.Place place;
        private BlockBytes source;

        CachedIndex(BlockBytes cached, Section.Place place) {
            this.place = place;
            source = cached;
        }

        @Override
        public Bytes read(int from, int to) {
            try {
                return source.read(from, to);
            } catch (CacheMiss _) {
                return reloaded().read(from, to);
            }
        }

        @Override
        public long i64(int at) {
            try {
                return source.i64(at);
            } catch (CacheMiss _) {
                return reloaded().i64(at);
            }
        }

        private BlockBytes reloaded() {
            source = new BlockBytes.OnHeap(load(place, true));
            return source;
        }
    }

    private Bytes load(Section.Place place, boolean isIndex) {
        long offset = place.offset();
        try {
            return restore(
                    isIndex ? read(file.handle(), offset, place.storedBytes()) : readOn(offset, place.storedBytes()),
                    offset);
        } catch (UncheckedIOException failure) {
            throw unreadable(file, offset, failure);
        }
    }

    /** Handing a lookup to another thread costs more than the lookup, and the system often has the block in its cache. */
    private Bytes loadAtOnce(Section.Place place) {
        if (access.way() == Access.Way.LOOKUP
                && place.storedBytes() <= Disk.LARGEST_AT_ONCE
                && takenAtOnce < MOST_AT_ONCE) {
            byte[] stored = new byte[place.storedBytes()];
            if (file.handle().readAtOnce(place.offset(), ByteBuffer.wrap(stored))) {
                Bytes block = restore(Bytes.wrap(stored), place.offset());
                takenAtOnce += block.length();
                return block;
            }
        }
        throw new CacheMiss();
    }

    private Bytes restore(Bytes stored, long offset) {
        Bytes block = Codec.restore(stored, offset);
        if (block == null) {
            throw damaged(file, offset);
        }
        return block;
    }

    /** A scan that goes from one block to the next reads those that follow with it. */
    private Bytes readOn(long offset, int length) {
        boolean inSequence = offset == lastEnd && access.way() != Access.Way.LOOKUP;
        lastEnd = -1; // After a failure the next read asks for no more than it needs.
        if (offset < aheadOffset || offset + length > aheadOffset + ahead.length()) {
            long more = inSequence ? Math.min(READ_AHEAD, file.bytes() - offset) : 0;
            ahead = read(file.handle(), offset, (int) Math.max(length, more));
            aheadOffset = offset;
        }
        lastEnd = offset + length;
        return ahead.slice((int) (offset - aheadOffset), (int) (lastEnd - aheadOffset));
    }
}
