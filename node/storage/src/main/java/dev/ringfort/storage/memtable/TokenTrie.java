package dev.ringfort.storage.memtable;

import dev.ringfort.core.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Finds the top layer of a token, and the tokens in order. One thread writes, while any may read.
 *
 * <p>Each branch is one cache line of sixteen references, chosen by the next four bits of the token: zero for nothing,
 * a layer's, or the negated address in words of another branch. Tokens are hashes, so the trie is balanced without any
 * work, and no choice of keys makes it deeper than sixteen.
 */
final class TokenTrie {
    private static final int BITS = 4;
    private static final int FAN_OUT = 1 << BITS;
    private static final int TOP_SHIFT = Long.SIZE - BITS;
    private static final int BRANCH_BYTES = FAN_OUT * Integer.BYTES;

    /** Branches are allocated side by side, so that a search touches few pages of memory. */
    private static final Bytes EMPTY_BRANCHES = Bytes.wrap(new byte[8 * BRANCH_BYTES]);

    private final Space space;
    private final long root;
    private long nextBranch;
    private long branchesEnd;

    TokenTrie(Space space) {
        this.space = space;
        root = newBranch();
    }

    @Nullable
    Layer get(long token) {
        int reference = space.follow(slot(root, digit(token, TOP_SHIFT)));
        for (int shift = TOP_SHIFT - BITS; reference < 0; shift -= BITS) {
            reference = space.follow(slot(branchAt(reference), digit(token, shift)));
        }
        if (reference == 0) {
            return null;
        }
        var layer = new Layer(space, reference);
        return layer.token() == token ? layer : null;
    }

    /** The top layer of the lowest token that is not below the given one. */
    @Nullable
    Layer ceiling(long token) {
        return ceiling(root, TOP_SHIFT, token, true);
    }

    /** Makes the layer the top one of its token, in one step for readers. */
    void put(Layer layer) {
        long token = layer.token();
        long branch = root;
        for (int shift = TOP_SHIFT; ; shift -= BITS) {
            long slot = slot(branch, digit(token, shift));
            int reference = space.getInt(slot);
            if (reference < 0) {
                branch = branchAt(reference);
                continue;
            }
            long present = reference == 0 ? token : new Layer(space, reference).token();
            if (present == token) {
                space.publish(slot, layer.reference());
                return;
            }
            branch = newBranch();
            space.setInt(slot(branch, digit(present, shift - BITS)), reference);
            space.publish(slot, -Math.toIntExact(branch / Long.BYTES));
        }
    }

    private @Nullable Layer ceiling(long branch, int shift, long token, boolean onPath) {
        int first = onPath ? digit(token, shift) : 0;
        for (int digit = first; digit < FAN_OUT; digit++) {
            int reference = space.follow(slot(branch, digit));
            if (reference != 0) {
                Layer found = reference > 0
                        ? new Layer(space, reference)
                        : ceiling(branchAt(reference), shift - BITS, token, onPath && digit == first);
                if (found != null && found.token() >= token) {
                    return found;
                }
            }
        }
        return null;
    }

    private long newBranch() {
        if (nextBranch == branchesEnd) {
            nextBranch = space.allocate(EMPTY_BRANCHES.length(), BRANCH_BYTES);
            branchesEnd = nextBranch + EMPTY_BRANCHES.length();
            space.write(nextBranch, EMPTY_BRANCHES);
        }
        nextBranch += BRANCH_BYTES;
        return nextBranch - BRANCH_BYTES;
    }

    /** With the sign bit flipped, digits order tokens as signed numbers. */
    private static int digit(long token, int shift) {
        return (int) ((token ^ Long.MIN_VALUE) >>> shift) & (FAN_OUT - 1);
    }

    private static long slot(long branch, int digit) {
        return branch + (long) digit * Integer.BYTES;
    }

    private static long branchAt(int reference) {
        return -(long) reference * Long.BYTES;
    }
}
