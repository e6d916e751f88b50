package dev.ringfort.storage.memtable;

import dev.ringfort.core.bytes.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

    /** Branches are allocated side by side, ever more at a time, so that a search touches few pages of memory. */
    private static final Bytes EMPTY_BRANCHES = Bytes.wrap(new byte[1024 * BRANCH_BYTES]);

    private final Space space;
    private final long root;
    private long nextBranch;
    private long branchesEnd;
    private int branches;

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

    /** The top layers of the first {@code most} tokens that are not below the given one. */
    List<Layer> from(long token, int most) {
        List<Layer> found = new ArrayList<>(most);
        collect(root, TOP_SHIFT, token, true, most, found);
        return found;
    }

    /**
     * Brings the paths and layers of these tokens into the processor's cache. A single search waits for memory at every
     * level; going down level by level for many tokens lets those waits overlap.
     */
    void prefetch(long[] tokens) {
        int[] references = new int[tokens.length];
        Arrays.setAll(references, i -> space.getInt(slot(root, digit(tokens[i], TOP_SHIFT))));
        boolean deeper = true;
        for (int shift = TOP_SHIFT - BITS; deeper; shift -= BITS) {
            deeper = false;
            for (int i = 0; i < tokens.length; i++) {
                if (references[i] < 0) {
                    references[i] = space.getInt(slot(branchAt(references[i]), digit(tokens[i], shift)));
                    deeper = true;
                }
            }
        }
        for (int reference : references) {
            new Layer(space, reference).prefetch();
        }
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

    /** Only a branch on the token's own path can lead to lower ones. */
    private void collect(long branch, int shift, long token, boolean onPath, int most, List<Layer> found) {
        int first = onPath ? digit(token, shift) : 0;
        for (int digit = first; digit < FAN_OUT && found.size() < most; digit++) {
            int reference = space.follow(slot(branch, digit));
            boolean stillOnPath = onPath && digit == first;
            if (reference < 0) {
                collect(branchAt(reference), shift - BITS, token, stillOnPath, most, found);
            } else if (reference > 0 && (!stillOnPath || new Layer(space, reference).token() >= token)) {
                found.add(new Layer(space, reference));
            }
        }
    }

    private long newBranch() {
        if (nextBranch == branchesEnd) {
            int bytes = Math.clamp((long) branches / 4 * BRANCH_BYTES, 4 * BRANCH_BYTES, EMPTY_BRANCHES.length());
            nextBranch = space.allocate(bytes, BRANCH_BYTES);
            branchesEnd = nextBranch + bytes;
            space.write(nextBranch, EMPTY_BRANCHES.slice(0, bytes));
        }
        branches++;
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
