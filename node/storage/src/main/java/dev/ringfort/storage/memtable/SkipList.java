package dev.ringfort.storage.memtable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Murmur3;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Slice;
import org.jspecify.annotations.Nullable;

/**
 * A sorted set of byte strings in a memtable's space. One thread writes, while any may read.
 *
 * <pre>
 * node = prefix:i64*2 length:i32 height:i32 next:i32*height bytes
 * </pre>
 *
 * A node is known by its address in words. The prefix repeats the first bytes, so that most comparisons copy nothing.
 */
final class SkipList {
    private static final int TALLEST = 12;
    private static final int LENGTH = 16;
    private static final int HEIGHT = 20;
    private static final int NEXT = 24;

    private final Space space;
    private final long head;
    private final long[] path = new long[TALLEST];
    private volatile long size;

    SkipList(Space space) {
        this.space = space;
        head = space.allocate(NEXT + TALLEST * Integer.BYTES, Long.BYTES);
        for (int level = 0; level < TALLEST; level++) {
            space.setInt(link(head, level), 0);
        }
    }

    long size() {
        return size;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // There is one writer.
    void add(Bytes item) {
        long first = seek(item, path);
        if (first != 0 && compare(first, item, word(item, 0), word(item, Long.BYTES)) == 0) {
            return;
        }
        // Each level has a quarter of the nodes of the one below.
        int height = Math.min(TALLEST, 1 + Long.numberOfTrailingZeros(Murmur3.hash(item)) / 2);
        long node = space.allocate(NEXT + height * Integer.BYTES + item.length(), Long.BYTES);
        space.setLong(node, word(item, 0));
        space.setLong(node + Long.BYTES, word(item, Long.BYTES));
        space.setInt(node + LENGTH, item.length());
        space.setInt(node + HEIGHT, height);
        space.write(link(node, height), item);
        for (int level = 0; level < height; level++) {
            space.setInt(link(node, level), space.getInt(link(path[level], level)));
            space.publish(link(path[level], level), Math.toIntExact(node / Long.BYTES));
        }
        size++;
    }

    /** The items from the start of the slice up to its end. */
    Cursor<Bytes> within(Slice slice) {
        return new Cursor<Bytes>() {
            private long node = seek(slice.start().bytes(), new long[TALLEST]);

            @Override
            public @Nullable Bytes next() {
                Bytes item = node == 0 ? null : read(node);
                if (item == null || item.compareTo(slice.end().bytes()) >= 0) {
                    return null;
                }
                node = follow(node, 0);
                return item;
            }
        };
    }

    /** The first node that is not below the item, or zero. Notes the last one below it on each level. */
    private long seek(Bytes item, long[] below) {
        long high = word(item, 0);
        long low = word(item, Long.BYTES);
        long node = head;
        long next = 0;
        for (int level = TALLEST - 1; level >= 0; level--) {
            for (next = follow(node, level);
                    next != 0 && compare(next, item, high, low) < 0;
                    next = follow(node, level)) {
                node = next;
            }
            below[level] = node;
        }
        return next;
    }

    private int compare(long node, Bytes item, long high, long low) {
        int order = Long.compareUnsigned(space.getLong(node), high);
        order = order != 0 ? order : Long.compareUnsigned(space.getLong(node + Long.BYTES), low);
        return order != 0 ? order : read(node).compareTo(item);
    }

    private Bytes read(long node) {
        return space.read(link(node, space.getInt(node + HEIGHT)), space.getInt(node + LENGTH));
    }

    private long follow(long node, int level) {
        return (long) space.follow(link(node, level)) * Long.BYTES;
    }

    private static long link(long node, int level) {
        return node + NEXT + (long) level * Integer.BYTES;
    }

    /** Eight of the item's bytes, with zeros past its end. */
    private static long word(Bytes item, int from) {
        if (item.length() >= from + Long.BYTES) {
            return item.getLong(from);
        }
        long word = 0;
        for (int i = from; i < from + Long.BYTES; i++) {
            word = word << Byte.SIZE | (i < item.length() ? item.get(i) & 0xff : 0);
        }
        return word;
    }
}
