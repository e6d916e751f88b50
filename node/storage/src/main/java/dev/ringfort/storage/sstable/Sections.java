package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.storage.fragment.Bisect;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where each section of a file lies, and which tokens and fragments it holds. This is all of the index that stays on
 * the heap. Fragments are numbered through the file.
 */
final class Sections {
    /** As a summary lists it. The sizes are those on disk. */
    record Listed(long lastToken, int dataBytes, int indexBytes, int blocks, int fragments) {
        void encode(Encoder out) {
            out.i64(lastToken)
                    .varint(dataBytes)
                    .varint(indexBytes)
                    .varint(blocks)
                    .varint(fragments);
        }

        static Listed decode(Decoder in) {
            return new Listed(in.i64(), in.count(), in.count(), in.count(), in.count());
        }
    }

    private final long firstToken;
    private final long[] lastTokens;
    private final long[] offsets;
    private final int[] indexBytes;
    private final int[] firstFragments;
    private final byte[] blocks;

    Sections(long firstToken, List<Listed> sections) {
        this.firstToken = firstToken;
        lastTokens = sections.stream().mapToLong(Listed::lastToken).toArray();
        indexBytes = sections.stream().mapToInt(Listed::indexBytes).toArray();
        offsets = new long[sections.size() + 1];
        firstFragments = new int[sections.size() + 1];
        blocks = new byte[sections.size()];
        for (int i = 0; i < sections.size(); i++) {
            Listed section = sections.get(i);
            offsets[i + 1] = offsets[i] + section.dataBytes() + section.indexBytes();
            firstFragments[i + 1] = Math.addExact(firstFragments[i], section.fragments());
            blocks[i] = (byte) section.blocks();
        }
    }

    void encode(Encoder out) {
        out.i64(firstToken).varint(count());
        for (int i = 0; i < count(); i++) {
            listed(i).encode(out);
        }
    }

    Listed listed(int section) {
        int dataBytes = (int) (indexOffset(section) - offsets[section]);
        int fragments = firstFragments[section + 1] - firstFragments[section];
        return new Listed(lastTokens[section], dataBytes, indexBytes[section], blocks[section], fragments);
    }

    /** The sections that may hold any of the tokens. */
    IntStream overlapping(TokenRange tokens) {
        return IntStream.range(firstReaching(tokens.start().value() + 1), count())
                .takeWhile(section -> lowestToken(section) <= tokens.end().value());
    }

    static Sections decode(Decoder in) {
        return new Sections(in.i64(), in.list(Listed::decode));
    }

    int count() {
        return lastTokens.length;
    }

    long firstToken() {
        return firstToken;
    }

    long lastToken() {
        return lastTokens[count() - 1];
    }

    /** The lowest token that the section may hold: it may go on with the last of the one before. */
    long lowestToken(int section) {
        return section == 0 ? firstToken : lastTokens[section - 1];
    }

    long lastToken(int section) {
        return lastTokens[section];
    }

    /** For {@link #count}, where the last section ends. */
    long offset(int section) {
        return offsets[section];
    }

    long indexOffset(int section) {
        return offsets[section + 1] - indexBytes[section];
    }

    int indexBytes(int section) {
        return indexBytes[section];
    }

    int blocks(int section) {
        return blocks[section];
    }

    /** For {@link #count}, the number of fragments in the file. */
    int firstFragment(int section) {
        return firstFragments[section];
    }

    /** The first section whose last token is not below the given one, or {@link #count}. */
    int firstReaching(long token) {
        return Bisect.first(0, count(), section -> lastTokens[section] >= token);
    }

    int holding(int fragment) {
        return Bisect.first(0, count(), section -> firstFragments[section + 1] > fragment);
    }

    /** The share of the file that has tokens up to this one, taking them to be spread evenly within a section. */
    double shareUpTo(long token) {
        int section = Bisect.first(0, count(), each -> lastTokens[each] > token);
        if (token < firstToken || section == count()) {
            return token < firstToken ? 0 : 1;
        }
        double lowest = (double) lowestToken(section);
        double part = ((double) token - lowest) / Math.max(1, (double) lastTokens[section] - lowest);
        return (offsets[section] + part * (offsets[section + 1] - offsets[section])) / offsets[count()];
    }
}
