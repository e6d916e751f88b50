package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.SizeEstimate;
import dev.ringfort.storage.fragment.Bisect;
import dev.ringfort.storage.fragment.FragmentReader;
import dev.ringfort.storage.fragment.Fragments;
import dev.ringfort.storage.memory.References;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * One open file of one table's partitions. Any thread that holds a reference may read it.
 *
 * <pre>
 * file        = storedBlock* summary footer
 * storedBlock = block codec:u8 crc:i32
 * </pre>
 */
public final class SsTable {
    static final int UNCOMPRESSED = 0;
    private static final int TRAILER_BYTES = 1 + Integer.BYTES;

    private final SsTableFolder folder;
    private final long number;
    private final Disk.File file;
    private final long bytes;
    private final Summary summary;
    private final AtomicLongArray cachePositions;
    private final References references;
    private volatile boolean obsolete;

    SsTable(SsTableFolder folder, long number, Disk.File file, Summary summary, AtomicLongArray cachePositions) {
        this.folder = folder;
        this.number = number;
        this.file = file;
        this.bytes = file.size();
        this.summary = summary;
        this.cachePositions = cachePositions;
        this.references = folder.track(number, file, bytes, () -> obsolete);
    }

    public long number() {
        return number;
    }

    public long bytes() {
        return bytes;
    }

    public long firstToken() {
        return summary.firstToken();
    }

    public long lastToken() {
        return summary.index().lastToken(summary.index().blocks() - 1);
    }

    public References references() {
        return references;
    }

    /** Has the file deleted, and not only closed, after its last reference. No durable manifest may list it. */
    public void markObsolete() {
        obsolete = true;
    }

    /** If not, the file {@link #isOverwrittenBy} nothing. */
    public boolean holdsOnlySimpleRows() {
        return summary.contents().simple();
    }

    /** Whether a newer version of a partition, with this as its sole row, makes all that the file has of it moot. */
    public boolean isOverwrittenBy(Cells soleRow) {
        return summary.contents().isOverwrittenBy(soleRow);
    }

    public @Nullable Fragments find(long token, Access access) {
        return summary.filter().mayHold(token) ? new SsTableReader(this, access).find(token) : null;
    }

    /** Each block counts wholly towards the range of its last token, so the ranges of a ring add up to the file. */
    public SizeEstimate estimate(TokenRange tokens) {
        BlockIndex index = summary.index();
        double share = (double) (blocksUpTo(tokens.end().value())
                        - blocksUpTo(tokens.start().value()))
                / index.blocks();
        return new SizeEstimate(Math.round(share * summary.filter().tokens()), Math.round(share * bytes));
    }

    /** May wait for the disk. */
    public boolean holdsAnyOf(TokenRange tokens) {
        long lowest = tokens.start().value() + 1;
        long highest = tokens.end().value();
        return overlaps(lowest, highest)
                && new SsTableReader(this, Access.PASSING)
                                .between(lowest, highest)
                                .next()
                        != null;
    }

    /** The partitions that the query reads, cut to its slices. */
    public Cursor<Partition> scan(Query query, Access access) {
        long lowest = query.lowestKey().token().value();
        long highest = FragmentReader.highestToken(query);
        if (!overlaps(lowest, highest)) {
            return Cursor.empty();
        }
        return FragmentReader.flatten(
                new SsTableReader(this, access).between(lowest, highest),
                fragments -> new FragmentReader(fragments, query));
    }

    Summary summary() {
        return summary;
    }

    Block block(int block, Access access) {
        int count = summary.index().fragmentsIn(block);
        long position = cachePositions.get(block);
        if (access == Access.CACHE_ONLY) {
            return new Block(count, (from, to) -> cached(position, from, to));
        }
        Bytes whole = folder.cache().read(position, 0, storedBytes(block) - TRAILER_BYTES);
        if (whole == null) {
            whole = load(block);
            if (access == Access.CACHING) {
                cachePositions.set(block, folder.cache().add(whole));
            }
        }
        return new Block(count, whole::slice);
    }

    /** Mixes in the block's place, so that a sound block in the wrong place fails too. */
    static int checksum(Bytes blockAndCodec, long offset) {
        return blockAndCodec.crc32c() ^ Long.hashCode(offset);
    }

    static Bytes read(Disk.File file, long offset, int length) {
        byte[] bytes = new byte[length];
        file.read(offset, ByteBuffer.wrap(bytes));
        return Bytes.wrap(bytes);
    }

    private int blocksUpTo(long token) {
        return Bisect.first(
                0, summary.index().blocks(), block -> summary.index().lastToken(block) > token);
    }

    private boolean overlaps(long lowest, long highest) {
        return lowest <= lastToken() && firstToken() <= highest;
    }

    private Bytes cached(long position, int from, int to) {
        Bytes bytes = folder.cache().read(position, from, to);
        if (bytes == null) {
            throw new CacheMiss();
        }
        return bytes;
    }

    private int storedBytes(int block) {
        return (int) (summary.index().offset(block + 1) - summary.index().offset(block));
    }

    private Bytes load(int block) {
        long offset = summary.index().offset(block);
        Bytes stored = read(file, offset, storedBytes(block));
        int length = stored.length() - TRAILER_BYTES;
        var trailer = new Decoder(stored.slice(length, stored.length()));
        int codec = trailer.u8();
        if (trailer.i32() != checksum(stored.slice(0, length + 1), offset)) {
            throw folder.unreadable(
                    number, "the block at byte " + offset + " is damaged (the checksum does not match)");
        }
        if (codec != UNCOMPRESSED) {
            throw folder.unreadable(number, "a newer Ringfort wrote it, with block codec " + codec);
        }
        return stored.slice(0, length);
    }
}
