package dev.ringfort.storage.store;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.Murmur3;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.storage.fragment.Fragments;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * The hash of some tokens' data, which is the same wherever the data is, however it is stored.
 *
 * @param bytes how much data there is; at {@link #TOO_WIDE} the hashing stopped, and the hash says nothing
 */
public record Leaf(long hash, int bytes) {
    /** A wide partition cannot be split by token, so it is compared page by page instead. */
    public static final int TOO_WIDE = 1 << 20;

    public void encode(Encoder out) {
        out.i64(hash).varint(bytes);
    }

    public static Leaf decode(Decoder in) {
        return new Leaf(in.i64(), in.count());
    }

    /** One for each of some adjacent ranges, in one pass unless a leaf is too wide. */
    static List<Leaf> of(List<TokenRange> ranges, Function<TokenRange, Cursor<Partition>> scan) {
        List<Leaf> leaves = new ArrayList<>();
        Cursor<Partition> partitions = null;
        Partition next = null;
        for (TokenRange range : ranges) {
            if (partitions == null) {
                partitions = scan.apply(
                        new TokenRange(range.start(), ranges.getLast().end()));
                next = partitions.next();
            }
            var hasher = new Hasher();
            for (; next != null && range.contains(next.key().token()); next = partitions.next()) {
                if (!hasher.takes(next)) {
                    partitions = null;
                    break;
                }
            }
            leaves.add(new Leaf(hasher.hash, (int) Math.min(TOO_WIDE, hasher.bytes)));
        }
        return leaves;
    }

    private static final class Hasher {
        long hash;
        long bytes;

        boolean takes(Partition partition) {
            Fragments.split(
                    partition.withEntries(
                            () -> bytes < TOO_WIDE ? partition.entries().next() : null),
                    fragment -> {
                        hash = Long.rotateLeft(hash * 0x9e3779b97f4a7c15L, 31) + Murmur3.hash(fragment.bytes());
                        bytes += fragment.bytes().length();
                    });
            return bytes < TOO_WIDE;
        }
    }
}
