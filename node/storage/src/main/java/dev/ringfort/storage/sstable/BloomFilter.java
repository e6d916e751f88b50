package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;

/** Rules out most tokens that a section lacks. All bits of a token lie in one line, so a test touches memory once. */
final class BloomFilter {
    static final int LINE_BYTES = 64;

    private static final int LINE_BITS = LINE_BYTES * Byte.SIZE;
    private static final int MOST_PROBES = 20;
    private static final long ODD = 0x9e3779b97f4a7c15L;

    private BloomFilter() {}

    /** How many bits each token sets for this chance of a false positive; none for a filter that rules out nothing. */
    static int probes(double falsePositives) {
        return Math.clamp((long) Math.ceil(-Math.log(falsePositives) / Math.log(2)), 0, MOST_PROBES);
    }

    static Bytes of(long[] tokens, int count, int probes) {
        // Some lines get more than their share of tokens, which costs more the more bits each token sets.
        double bitsPerToken = probes / Math.log(2) * (1 + probes / 64.0);
        int lines = (int) Math.ceil(count * bitsPerToken / LINE_BITS);
        byte[] filter = new byte[lines * LINE_BYTES];
        for (int i = 0; i < count; i++) {
            long hash = mix(tokens[i]);
            int line = line(hash, lines) * LINE_BYTES;
            for (int probe = 0; probe < probes; probe++) {
                hash *= ODD;
                filter[line + bit(hash) / Byte.SIZE] |= (byte) (1 << bit(hash) % Byte.SIZE);
            }
        }
        return Bytes.wrap(filter);
    }

    /** Tests the filter that takes up the block's bytes between two offsets. */
    static boolean mayHold(long token, BlockBytes block, int from, int to, int probes) {
        if (probes == 0) {
            return true;
        }
        long hash = mix(token);
        int start = from + line(hash, (to - from) / LINE_BYTES) * LINE_BYTES;
        Bytes line = block.read(start, start + LINE_BYTES);
        for (int probe = 0; probe < probes; probe++) {
            hash *= ODD;
            if ((line.get(bit(hash) / Byte.SIZE) & 1 << bit(hash) % Byte.SIZE) == 0) {
                return false;
            }
        }
        return true;
    }

    /** Tokens are hashes, but those of one section share their top bits. */
    static long mix(long token) {
        long hash = (token ^ token >>> 32) * ODD;
        hash = (hash ^ hash >>> 32) * ODD;
        return hash ^ hash >>> 32;
    }

    private static int line(long hash, int lines) {
        return (int) (((hash >>> 32) * lines) >>> 32);
    }

    private static int bit(long hash) {
        return (int) (hash >>> 55);
    }
}
