package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.fragment.Fragments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Writes one file from partitions in key order. For one thread. */
final class SsTableWriter {
    /** A block ends before the fragment that would take it past this size. */
    private static final int BLOCK_BYTES = 4 << 10;

    private static final int WRITE_BYTES = 256 << 10;

    /** Syncing as it goes keeps a long file from holding up the commit log's syncs at its end. */
    private static final int SYNC_BYTES = 8 << 20;

    /** Bounds the heap that the tokens take until the filter is built. */
    private static final int MOST_TOKENS = 1 << 20;

    private final Disk.File file;
    private final @Nullable BlockCache cache;
    private final Contents.Observer observer = new Contents.Observer();
    private final Encoder indexEntries = new Encoder();
    private final LongStream.Builder cachePositions = LongStream.builder();
    private final Encoder unwritten = new Encoder();
    private final List<Chunk> block = new ArrayList<>();
    private long[] tokens = new long[64];
    private int tokenCount;
    private int blocks;
    private int blockBytes;
    private boolean blockContinues;
    private boolean mixesKeys;
    private boolean startsPartition;
    private long written;
    private long synced;

    /** With a cache, the blocks go there too. */
    SsTableWriter(Disk.File file, @Nullable BlockCache cache) {
        this.file = file;
        this.cache = cache;
    }

    boolean isEmpty() {
        return tokenCount == 0;
    }

    /** Whether the file should end before a partition with this token. */
    boolean endsBefore(Token next, long mostBytes) {
        return (written + unwritten.size() >= mostBytes || tokenCount >= MOST_TOKENS) && next.value() != lastToken();
    }

    /** {@code checkpoint} runs between fragments, and may abandon the file by throwing. */
    void add(Partition partition, Runnable checkpoint) {
        long token = partition.key().token().value();
        startsPartition = true;
        Fragments.split(observer.watch(partition), fragment -> {
            checkpoint.run();
            add(token, fragment);
        });
    }

    /** Makes the file durable, except for its name. */
    Summary finish(TableId table) {
        endBlock();
        var index = new BlockIndex(blocks, new Decoder(indexEntries.toBytes()));
        var summary = new Summary(
                table, tokens[0], mixesKeys, observer.contents(), index, BloomFilter.of(tokens, tokenCount));
        unwritten.raw(summary.encode());
        writeOut();
        file.sync();
        return summary;
    }

    AtomicLongArray cachePositions() {
        return new AtomicLongArray(cachePositions.build().toArray());
    }

    private void add(long token, Chunk fragment) {
        boolean sameToken = !isEmpty() && token == lastToken();
        int bytes = Block.DIRECTORY_ENTRY_BYTES + fragment.bytes().length();
        if (!block.isEmpty() && blockBytes + bytes > BLOCK_BYTES) {
            endBlock();
            blockContinues = sameToken;
        }
        block.add(fragment);
        blockBytes += bytes;
        mixesKeys |= sameToken && startsPartition;
        startsPartition = false;
        if (!sameToken) {
            tokens = tokenCount < tokens.length ? tokens : Arrays.copyOf(tokens, 2 * tokenCount);
            tokens[tokenCount++] = token;
        }
    }

    private void endBlock() {
        int start = unwritten.size();
        block.forEach(fragment -> unwritten.i64(fragment.firstToken().value()));
        int end = block.size() * Block.DIRECTORY_ENTRY_BYTES;
        for (Chunk fragment : block) {
            end += fragment.bytes().length();
            unwritten.i32(end);
        }
        block.forEach(fragment -> unwritten.raw(fragment.bytes()));
        cachePositions.add(cache == null ? BlockCache.NOWHERE : cache.add(unwrittenFrom(start)));
        unwritten.u8(SsTable.UNCOMPRESSED);
        unwritten.i32(SsTable.checksum(unwrittenFrom(start), written + start));
        BlockIndex.encodeEntry(lastToken(), unwritten.size() - start, block.size(), blockContinues, indexEntries);
        blocks++;
        block.clear();
        blockBytes = 0;
        if (unwritten.size() >= WRITE_BYTES) {
            writeOut();
        }
    }

    private void writeOut() {
        file.write(written, unwritten.toBytes().asBuffer());
        written += unwritten.size();
        unwritten.clear();
        if (written - synced >= SYNC_BYTES) {
            file.sync();
            synced = written;
        }
    }

    private Bytes unwrittenFrom(int start) {
        return unwritten.toBytes().slice(start, unwritten.size());
    }

    private long lastToken() {
        return tokens[tokenCount - 1];
    }
}
