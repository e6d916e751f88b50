package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.storage.fragment.Bisect;
import java.util.Arrays;
import java.util.BitSet;

/** Where each block of a file lies, and which tokens and fragments it holds. Fragments are numbered through the file. */
final class BlockIndex {
    private final long[] lastTokens;
    private final long[] offsets;
    private final int[] firstFragments;
    private final BitSet continuing = new BitSet();

    /** The first block to reach each equal stretch of the file's tokens. As they are hashes, few blocks share one. */
    private final int[] shortcuts;

    private final int stretchShift;

    /** Reads the entries that {@link #encodeEntry} wrote. */
    BlockIndex(int blocks, Decoder in) {
        lastTokens = new long[blocks];
        offsets = new long[blocks + 1];
        firstFragments = new int[blocks + 1];
        for (int block = 0; block < blocks; block++) {
            lastTokens[block] = in.i64();
            offsets[block + 1] = offsets[block] + in.count();
            firstFragments[block + 1] = Math.addExact(firstFragments[block], in.count());
            continuing.set(block, in.bool());
        }
        int spanBits = Long.SIZE - Long.numberOfLeadingZeros(lastTokens[blocks - 1] - lastTokens[0]);
        int stretchBits = Integer.SIZE - Integer.numberOfLeadingZeros(blocks / 4 + 1);
        stretchShift = Math.max(0, spanBits - stretchBits);
        shortcuts = new int[(1 << stretchBits) + 1];
        Arrays.setAll(shortcuts, stretch -> Bisect.first(0, blocks, block -> stretchOf(lastTokens[block]) >= stretch));
    }

    static void encodeEntry(long lastToken, int storedBytes, int fragments, boolean continues, Encoder out) {
        out.i64(lastToken).varint(storedBytes).varint(fragments).bool(continues);
    }

    void encode(Encoder out) {
        out.varint(blocks());
        for (int block = 0; block < blocks(); block++) {
            int storedBytes = (int) (offsets[block + 1] - offsets[block]);
            encodeEntry(lastTokens[block], storedBytes, fragmentsIn(block), continues(block), out);
        }
    }

    static BlockIndex decode(Decoder in) {
        return new BlockIndex(in.count(), in);
    }

    int blocks() {
        return lastTokens.length;
    }

    long lastToken(int block) {
        return lastTokens[block];
    }

    /** For {@link #blocks}, where the last block ends. */
    long offset(int block) {
        return offsets[block];
    }

    /** For {@link #blocks}, the number of fragments in the file. */
    int firstFragment(int block) {
        return firstFragments[block];
    }

    int fragmentsIn(int block) {
        return firstFragments[block + 1] - firstFragments[block];
    }

    /** Whether the block starts with the token that the one before ends with. */
    boolean continues(int block) {
        return continuing.get(block);
    }

    /** The first block whose last token is not below the given one, or {@link #blocks}. */
    int firstReaching(long token) {
        if (token <= lastTokens[0]) {
            return 0;
        }
        if (token > lastTokens[blocks() - 1]) {
            return blocks();
        }
        int stretch = (int) stretchOf(token);
        return Bisect.first(shortcuts[stretch], shortcuts[stretch + 1], block -> lastTokens[block] >= token);
    }

    int holding(int fragment) {
        int found = Arrays.binarySearch(firstFragments, fragment);
        return found >= 0 ? found : -found - 2;
    }

    private long stretchOf(long token) {
        return (token - lastTokens[0]) >>> stretchShift;
    }
}
