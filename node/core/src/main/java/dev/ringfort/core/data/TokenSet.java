package dev.ringfort.core.data;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Any part of the ring.
 *
 * @param ranges in order, no two touching
 */
public record TokenSet(List<TokenRange> ranges) {
    public static final TokenSet NONE = new TokenSet(List.of());
    public static final TokenSet ALL = of(TokenRange.ALL);

    /** Takes ranges in any order, overlapping or not. */
    public TokenSet {
        List<TokenRange> joined = new ArrayList<>();
        for (TokenRange next :
                ranges.stream().sorted(Comparator.comparing(TokenRange::start)).toList()) {
            if (joined.isEmpty() || joined.getLast().end().compareTo(next.start()) < 0) {
                joined.add(next);
            } else if (joined.getLast().end().compareTo(next.end()) < 0) {
                joined.add(new TokenRange(joined.removeLast().start(), next.end()));
            }
        }
        ranges = List.copyOf(joined);
    }

    public static TokenSet of(TokenRange range) {
        return new TokenSet(List.of(range));
    }

    public boolean isEmpty() {
        return ranges.isEmpty();
    }

    public boolean contains(Token token) {
        for (int i = 0; i < ranges.size(); i++) {
            if (token.value() <= ranges.get(i).end().value()) {
                return ranges.get(i).contains(token);
            }
        }
        return false;
    }

    public boolean overlaps(TokenRange other) {
        for (int i = 0; i < ranges.size(); i++) {
            if (other.overlaps(ranges.get(i))) {
                return true;
            }
        }
        return false;
    }

    public TokenSet plus(TokenSet other) {
        return new TokenSet(
                Stream.concat(ranges.stream(), other.ranges.stream()).toList());
    }

    public TokenSet minus(TokenSet other) {
        return rest().plus(other).rest();
    }

    public TokenSet within(TokenSet other) {
        return minus(other.rest());
    }

    /** All other tokens. */
    public TokenSet rest() {
        List<TokenRange> gaps = new ArrayList<>();
        Token reached = Token.MIN;
        for (TokenRange range : ranges) {
            if (!reached.equals(range.start())) {
                gaps.add(new TokenRange(reached, range.start()));
            }
            reached = range.end();
        }
        if (!reached.equals(Token.MAX)) {
            gaps.add(new TokenRange(reached, Token.MAX));
        }
        return new TokenSet(gaps);
    }

    public void encode(Encoder out) {
        out.list(ranges, TokenRange::encode);
    }

    public static TokenSet decode(Decoder in) {
        return new TokenSet(in.list(TokenRange::decode));
    }
}
