package dev.ringfort.storage.sstable;

import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.storage.fragment.Fragments;
import org.jspecify.annotations.Nullable;

/** Finds fragments in a file, keeping hold of one block at a time. For one thread. */
final class SsTableReader {
    private final SsTable file;
    private final BlockIndex index;
    private final Access access;
    private int blockNumber = -1;
    private @Nullable Block block;

    SsTableReader(SsTable file, Access access) {
        this.file = file;
        this.index = file.summary().index();
        this.access = access;
    }

    @Nullable
    Fragments find(long token) {
        int first = firstFrom(token);
        return first < fragmentCount() && tokenOf(first) == token ? extent(first, token) : null;
    }

    /** The fragments of each token from {@code lowest} to {@code highest}, both included. */
    Cursor<Fragments> between(long lowest, long highest) {
        return new Cursor<Fragments>() {
            private int next = firstFrom(lowest);

            @Override
            public @Nullable Fragments next() {
                if (next == fragmentCount() || tokenOf(next) > highest) {
                    return null;
                }
                Fragments fragments = extent(next, tokenOf(next));
                next += fragments.count();
                return fragments;
            }
        };
    }

    private Fragments extent(int first, long token) {
        boolean nextIsNear = first + 1 < index.firstFragment(blockHolding(first) + 1);
        int count = nextIsNear && tokenOf(first + 1) != token ? 1 : firstAbove(token) - first;
        return new Extent(this, token, first, count);
    }

    private int firstFrom(long token) {
        int number = index.firstReaching(token);
        return index.firstFragment(number)
                + (number == index.blocks() ? 0 : block(number).firstFrom(token));
    }

    /** Reads no block that lacks the token. */
    private int firstAbove(long token) {
        if (token == file.lastToken()) {
            return fragmentCount();
        }
        int number = index.firstReaching(token + 1);
        boolean endsWithBlockBefore = number > 0 && index.lastToken(number - 1) == token && !index.continues(number);
        return index.firstFragment(number)
                + (endsWithBlockBefore ? 0 : block(number).firstFrom(token + 1));
    }

    private long tokenOf(int fragment) {
        int number = blockHolding(fragment);
        return block(number).token(fragment - index.firstFragment(number));
    }

    private Chunk fragment(int fragment) {
        int number = blockHolding(fragment);
        return block(number).fragment(fragment - index.firstFragment(number));
    }

    private int fragmentCount() {
        return index.firstFragment(index.blocks());
    }

    private int blockHolding(int fragment) {
        boolean atHand = blockNumber >= 0
                && index.firstFragment(blockNumber) <= fragment
                && fragment < index.firstFragment(blockNumber + 1);
        return atHand ? blockNumber : index.holding(fragment);
    }

    private Block block(int number) {
        if (block == null || number != blockNumber) {
            block = file.block(number, access);
            blockNumber = number;
        }
        return block;
    }

    private record Extent(SsTableReader reader, long token, int first, int count) implements Fragments {
        @Override
        public Chunk get(int index) {
            return reader.fragment(first + index);
        }

        @Override
        public boolean mayMixKeys() {
            return count > 1 && reader.file.summary().mixesKeys();
        }
    }
}
