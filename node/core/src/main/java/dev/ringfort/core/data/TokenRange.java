package dev.ringfort.core.data;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.List;
import java.util.stream.IntStream;

/** The tokens after {@code start}, up to and including {@code end}. It never wraps around, and is never empty. */
public record TokenRange(Token start, Token end) {
    public static final TokenRange ALL = new TokenRange(Token.MIN, Token.MAX);

    public TokenRange {
        if (start.compareTo(end) >= 0) {
            throw new IllegalArgumentException("the range (" + start + ", " + end + "] is empty");
        }
    }

    public boolean contains(Token token) {
        return start.value() < token.value() && token.value() <= end.value();
    }

    public boolean overlaps(TokenRange other) {
        return start.compareTo(other.end) < 0 && other.start.compareTo(end) < 0;
    }

    /** The tokens that it shares with a range that it overlaps. */
    public TokenRange within(TokenRange other) {
        return new TokenRange(
                new Token(Math.max(start.value(), other.start.value())),
                new Token(Math.min(end.value(), other.end.value())));
    }

    /** Adjacent ranges of equal width, but for the last; fewer if there are not so many tokens. */
    public List<TokenRange> split(int parts) {
        long tokens = end.value() - start.value();
        int count = Long.compareUnsigned(tokens, parts) < 0 ? (int) tokens : parts;
        long width = Long.divideUnsigned(tokens, count);
        return IntStream.range(0, count)
                .mapToObj(i -> new TokenRange(
                        new Token(start.value() + i * width),
                        i == count - 1 ? end : new Token(start.value() + (i + 1) * width)))
                .toList();
    }

    /** The tokens from one key's to another's, both included. */
    public static TokenRange spanning(long first, long last) {
        return new TokenRange(new Token(first - 1), new Token(last));
    }

    @Override
    public String toString() {
        return "(" + start + ", " + end + "]";
    }

    public void encode(Encoder out) {
        out.i64(start.value()).i64(end.value());
    }

    public static TokenRange decode(Decoder in) {
        return new TokenRange(new Token(in.i64()), new Token(in.i64()));
    }
}
