package dev.ringfort.storage.sstable;

import dev.ringfort.storage.fragment.Bisect;

/**
 * The index of some blocks and the Bloom filter of their tokens, read where it lies. Both come through the block cache,
 * so the memory that an open file takes hardly depends on its size.
 *
 * <pre>
 * index = lastToken:i64*blocks (end:i32 fragmentsAndContinues:i32)*blocks filter
 * </pre>
 */
record Section(Sections sections, int number, BlockBytes index) {
    static final int MOST_BLOCKS = 64;

    /**
     * One block of a file.
     *
     * @param id tells it from the file's other blocks
     * @param continues whether it starts with the token that the one before ends with
     */
    record Place(int id, long offset, int storedBytes, int firstFragment, int fragments, boolean continues) {
        boolean holds(int fragment) {
            return firstFragment <= fragment && fragment < firstFragment + fragments;
        }
    }

    /** Where the index itself lies. */
    static Place placeOfIndex(Sections sections, int number) {
        return new Place(
                id(number, MOST_BLOCKS), sections.indexOffset(number), sections.indexBytes(number), 0, 0, false);
    }

    static int id(int section, int block) {
        return section * (MOST_BLOCKS + 1) + block;
    }

    /** The second part of a block's entry. Both counts run from the section's start to the block's end. */
    static long extent(int bytes, int fragments, boolean continues) {
        return (long) bytes << Integer.SIZE | (long) fragments << 1 | (continues ? 1 : 0);
    }

    int blocks() {
        return sections.blocks(number);
    }

    boolean mayHold(long token, int probes) {
        int end = sections.indexBytes(number) - Codec.TRAILER_BYTES;
        return BloomFilter.mayHold(token, index, 2 * Long.BYTES * blocks(), end, probes);
    }

    long lastToken(int block) {
        return index.i64(block * Long.BYTES);
    }

    /** The lowest token that the block may hold. */
    long lowestToken(int block) {
        return block == 0 ? sections.lowestToken(number) : lastToken(block - 1);
    }

    /** The first block whose last token is not below the given one, which the section must reach. */
    int firstReaching(long token) {
        return Bisect.first(0, blocks() - 1, block -> lastToken(block) >= token);
    }

    int holding(int fragment) {
        int within = fragment - sections.firstFragment(number);
        return Bisect.first(0, blocks() - 1, block -> fragments(extentOf(block)) > within);
    }

    Place place(int block) {
        long before = block == 0 ? 0 : extentOf(block - 1);
        long own = extentOf(block);
        return new Place(
                id(number, block),
                sections.offset(number) + bytes(before),
                bytes(own) - bytes(before),
                sections.firstFragment(number) + fragments(before),
                fragments(own) - fragments(before),
                (own & 1) != 0);
    }

    private long extentOf(int block) {
        return index.i64((blocks() + block) * Long.BYTES);
    }

    private static int bytes(long extent) {
        return (int) (extent >>> Integer.SIZE);
    }

    private static int fragments(long extent) {
        return (int) extent >>> 1;
    }
}
