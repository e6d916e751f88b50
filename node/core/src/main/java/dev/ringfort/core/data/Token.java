package dev.ringfort.core.data;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Murmur3;

/** A place on the ring. No key has the token {@link #MIN}. */
public record Token(long value) implements Comparable<Token> {
    public static final Token MIN = new Token(Long.MIN_VALUE);
    public static final Token MAX = new Token(Long.MAX_VALUE);

    public static Token of(Bytes partitionKey) {
        long hash = Murmur3.hash(partitionKey);
        return new Token(hash == Long.MIN_VALUE ? Long.MAX_VALUE : hash);
    }

    @Override
    public int compareTo(Token other) {
        return Long.compare(value, other.value);
    }

    @Override
    public String toString() {
        return Long.toString(value);
    }
}
