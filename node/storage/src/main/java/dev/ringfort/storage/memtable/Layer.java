package dev.ringfort.storage.memtable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.storage.fragment.Fragments;
import org.jspecify.annotations.Nullable;

/**
 * One immutable version of what a token holds, lying on the older ones.
 *
 * <pre>
 * layer = token:i64 below:i32 depth:i16 mixesKeys:i16 count:i32 end:i32*count fragment*count
 * </pre>
 *
 * @param reference the address in words, which is positive
 */
record Layer(Space space, int reference) implements Fragments {
    private static final int BELOW = 8;
    private static final int DEPTH_AND_MIXING = 12;
    private static final int COUNT = 16;
    private static final int ENDS = 20;
    private static final int PREFETCHED_BYTES = 320;

    static Layer write(Space space, Draft draft, @Nullable Layer below) {
        int count = draft.count();
        long address = space.allocate(ENDS + count * Integer.BYTES + draft.bytes(), Long.BYTES);
        int depth = below == null ? 1 : Math.min(below.depth() + 1, Short.MAX_VALUE);
        space.setLong(address, draft.token());
        space.setInt(address + BELOW, below == null ? 0 : below.reference);
        space.setInt(address + DEPTH_AND_MIXING, depth << Short.SIZE | (draft.mayMixKeys() ? 1 : 0));
        space.setInt(address + COUNT, count);
        int end = 0;
        for (int i = 0; i < count; i++) {
            Bytes fragment = draft.get(i).bytes();
            space.write(endAt(address, count) + end, fragment);
            end += fragment.length();
            space.setInt(endAt(address, i), end);
        }
        return new Layer(space, Math.toIntExact(address / Long.BYTES));
    }

    @Override
    public long token() {
        return space.getLong(address());
    }

    @Override
    public int count() {
        return space.getInt(address() + COUNT);
    }

    @Override
    public Chunk get(int index) {
        return start(index, Integer.MAX_VALUE);
    }

    @Override
    public Chunk start(int index, int mostBytes) {
        int start = index == 0 ? 0 : end(index - 1);
        return new Chunk(space.read(endAt(address(), count()) + start, Math.min(end(index) - start, mostBytes)));
    }

    @Override
    public boolean mayMixKeys() {
        return (space.getInt(address() + DEPTH_AND_MIXING) & 1) != 0;
    }

    /** Starts to bring the first bytes into the processor's cache. */
    void prefetch() {
        space.prefetch(address(), PREFETCHED_BYTES);
    }

    @Nullable
    Layer below() {
        int below = space.getInt(address() + BELOW);
        return below == 0 ? null : new Layer(space, below);
    }

    /** The number of layers from this one down. */
    int depth() {
        return space.getInt(address() + DEPTH_AND_MIXING) >> Short.SIZE;
    }

    int bytes() {
        return end(count() - 1);
    }

    int largestFragment() {
        int largest = end(0);
        for (int i = 1; i < count(); i++) {
            largest = Math.max(largest, end(i) - end(i - 1));
        }
        return largest;
    }

    private int end(int index) {
        return space.getInt(endAt(address(), index));
    }

    private long address() {
        return (long) reference * Long.BYTES;
    }

    private static long endAt(long address, int index) {
        return address + ENDS + (long) index * Integer.BYTES;
    }
}
