package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.Arrays;

/**
 * Rules out about 99% of the tokens that a file lacks. All bits of a token lie in one word, so a test touches memory once.
 */
final class BloomFilter {
    private static final int BITS_PER_TOKEN = 12;
    private static final int PROBES = 5;

    private final long[] words;

    private BloomFilter(long[] words) {
        this.words = words;
    }

    static BloomFilter of(long[] tokens, int count) {
        var filter = new BloomFilter(new long[Math.ceilDiv(count * BITS_PER_TOKEN, Long.SIZE)]);
        for (int i = 0; i < count; i++) {
            long hash = spread(tokens[i]);
            filter.words[filter.word(hash)] |= bits(hash);
        }
        return filter;
    }

    /** How many tokens it was sized for, to within five. */
    long tokens() {
        return (long) words.length * Long.SIZE / BITS_PER_TOKEN;
    }

    boolean mayHold(long token) {
        long hash = spread(token);
        return (bits(hash) & ~words[word(hash)]) == 0;
    }

    void encode(Encoder out) {
        out.varint(words.length);
        for (long word : words) {
            out.i64(word);
        }
    }

    static BloomFilter decode(Decoder in) {
        long[] words = new long[in.count()];
        Arrays.setAll(words, _ -> in.i64());
        return new BloomFilter(words);
    }

    /** Tokens are hashes, but those of one file share their top bits. */
    private static long spread(long token) {
        return (token ^ (token >>> 32)) * 0x9e3779b97f4a7c15L;
    }

    private int word(long hash) {
        return (int) (((hash >>> 32) * words.length) >>> 32);
    }

    private static long bits(long hash) {
        long bits = 0;
        for (int probe = 0; probe < PROBES; probe++) {
            bits |= 1L << ((hash >>> (6 * probe)) & 63);
        }
        return bits;
    }
}
