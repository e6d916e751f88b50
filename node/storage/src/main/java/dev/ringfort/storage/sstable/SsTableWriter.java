package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.fragment.Fragments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes one file from partitions in key order. For one thread. */
final class SsTableWriter {
    /** These bound what a read fetches to test one token. A section ends with the block that reaches either. */
    private static final int SECTION_TOKENS = 1024;

    private static final int SECTION_BYTES = 4 << 20;

    private static final int WRITE_BYTES = 256 << 10;

    /** Is given each block, with its id in the file, before compression. */
    interface Onlooker {
        void sees(int id, Bytes block);
    }

    private final Disk.File file;
    private final Appender appender;
    private final Packing packing;
    private final int probes;
    private final Onlooker onlooker;
    private final Contents.Observer observer = new Contents.Observer();
    private final Encoder unwritten = new Encoder();
    private final Encoder plain = new Encoder();
    private final List<Sections.Listed> sections = new ArrayList<>();
    private long firstToken;
    private long lastToken;
    private long tokens;
    private long plainBytes;
    private int largestBlock;
    private boolean mixesKeys;
    private boolean startsPartition;

    // The open section.
    private final long[] lastTokens = new long[Section.MOST_BLOCKS];
    private final long[] extents = new long[Section.MOST_BLOCKS];
    private long[] sectionTokens = new long[64];
    private int sectionTokenCount;
    private int blocks;
    private int fragments;
    private long sectionStart;

    // The open block.
    private final List<Chunk> block = new ArrayList<>();
    private int blockBytes;
    private boolean blockContinues;

    SsTableWriter(Disk.File file, Packing packing, Onlooker onlooker) {
        this.file = file;
        this.appender = new Appender(file);
        this.packing = packing;
        this.probes = BloomFilter.probes(packing.falsePositives());
        this.onlooker = onlooker;
    }

    boolean isEmpty() {
        return tokens == 0;
    }

    /** Whether the file should end before a partition with this token. */
    boolean endsBefore(Token next, long mostBytes) {
        return size() >= mostBytes && next.value() != lastToken;
    }

    /** {@code checkpoint} runs before the partition and each entry, and may abandon the file by throwing. */
    void add(Partition partition, Runnable checkpoint) {
        long token = partition.key().token().value();
        checkpoint.run();
        observer.note(partition);
        Cursor<Entry> observed = () -> {
            Entry entry = partition.entries().next();
            if (entry != null) {
                checkpoint.run();
                observer.note(entry);
            }
            return entry;
        };
        startsPartition = true;
        Fragments.split(partition.withEntries(observed), fragment -> add(token, fragment));
    }

    /** Makes the file durable, except for its name. */
    Summary finish(TableId table) {
        endBlock();
        endSection();
        var summary = new Summary(
                table,
                mixesKeys,
                probes,
                tokens,
                plainBytes,
                largestBlock,
                observer.contents(),
                new Sections(firstToken, sections));
        unwritten.raw(summary.encode());
        writeOut();
        file.sync();
        return summary;
    }

    private void add(long token, Chunk fragment) {
        boolean sameToken = !isEmpty() && token == lastToken;
        int bytes = Block.DIRECTORY_ENTRY_BYTES + fragment.bytes().length();
        if (!block.isEmpty() && blockBytes + bytes > packing.blockBytes()) {
            endBlock();
            if (blocks == Section.MOST_BLOCKS
                    || sectionTokenCount >= SECTION_TOKENS
                    || size() - sectionStart >= SECTION_BYTES) {
                endSection();
            }
            blockContinues = sameToken;
        }
        block.add(fragment);
        blockBytes += bytes;
        mixesKeys |= sameToken && startsPartition;
        startsPartition = false;
        if (!sameToken || sectionTokenCount == 0) {
            if (sectionTokenCount == sectionTokens.length) {
                sectionTokens = Arrays.copyOf(sectionTokens, 2 * sectionTokenCount);
            }
            sectionTokens[sectionTokenCount++] = token;
        }
        firstToken = isEmpty() ? token : firstToken;
        lastToken = token;
        tokens += sameToken ? 0 : 1;
    }

    private void endBlock() {
        block.forEach(fragment -> plain.i64(fragment.firstToken().value()));
        int end = block.size() * Block.DIRECTORY_ENTRY_BYTES;
        for (Chunk fragment : block) {
            end += fragment.bytes().length();
            plain.i32(end);
        }
        largestBlock = Math.max(largestBlock, blockBytes);
        if (blockBytes > Block.LARGE) {
            storeLarge(block.getFirst().bytes());
        } else {
            block.forEach(fragment -> plain.raw(fragment.bytes()));
            store(packing.codec(), blocks);
        }
        fragments += block.size();
        lastTokens[blocks] = lastToken;
        extents[blocks++] = Section.extent(Math.toIntExact(size() - sectionStart), fragments, blockContinues);
        block.clear();
        blockBytes = 0;
    }

    private void endSection() {
        long indexStart = size();
        Arrays.stream(lastTokens, 0, blocks).forEach(plain::i64);
        Arrays.stream(extents, 0, blocks).forEach(plain::i64);
        plain.raw(BloomFilter.of(sectionTokens, sectionTokenCount, probes));
        store(Codec.NONE, Section.MOST_BLOCKS);
        sections.add(new Sections.Listed(
                lastToken, (int) (indexStart - sectionStart), (int) (size() - indexStart), blocks, fragments));
        sectionStart = size();
        sectionTokenCount = 0;
        blocks = 0;
        fragments = 0;
    }

    private void store(Codec codec, int numberInSection) {
        onlooker.sees(Section.id(sections.size(), numberInSection), plain.toBytes());
        codec.store(plain.toBytes(), packing.level(), size(), unwritten);
        plainBytes += plain.size();
        plain.clear();
        if (unwritten.size() >= WRITE_BYTES) {
            writeOut();
        }
    }

    /** After the directory that is in {@code plain}. */
    private void storeLarge(Bytes fragment) {
        Bytes trailer = Codec.trailerOfPlain(List.of(plain.toBytes(), fragment), size());
        unwritten.raw(plain.toBytes());
        writeOut();
        appender.add(fragment);
        unwritten.raw(trailer);
        plainBytes += blockBytes;
        plain.clear();
    }

    private void writeOut() {
        appender.add(unwritten.toBytes());
        unwritten.clear();
    }

    private long size() {
        return appender.written() + unwritten.size();
    }
}
