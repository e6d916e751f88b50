package dev.ringfort.core.data;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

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

    public void encode(Encoder out) {
        out.i64(start.value()).i64(end.value());
    }

    public static TokenRange decode(Decoder in) {
        return new TokenRange(new Token(in.i64()), new Token(in.i64()));
    }
}
