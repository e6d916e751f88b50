package dev.ringfort.core.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TokenSetTest {
    private static final long[] EDGES = {
        Long.MIN_VALUE, Long.MIN_VALUE + 1, -1, 0, 1, 2, Long.MAX_VALUE - 1, Long.MAX_VALUE
    };

    @Test
    void itsOperationsAgreeWithThoseOnSingleTokensAndEqualSetsAreEqual() {
        var random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            TokenSet a = any(random);
            TokenSet b = any(random);
            for (int edge = 1; edge < EDGES.length; edge++) {
                var token = new Token(EDGES[edge]);
                assertThat(a.plus(b).contains(token)).isEqualTo(a.contains(token) || b.contains(token));
                assertThat(a.minus(b).contains(token)).isEqualTo(a.contains(token) && !b.contains(token));
                assertThat(a.within(b).contains(token)).isEqualTo(a.contains(token) && b.contains(token));
            }
            assertThat(a.minus(b).plus(a.within(b))).isEqualTo(a);
            assertThat(b.ranges().stream().anyMatch(a::overlaps))
                    .isEqualTo(!a.within(b).isEmpty());
        }
    }

    private static TokenSet any(Random random) {
        return new TokenSet(IntStream.range(0, random.nextInt(4))
                .map(_ -> random.nextInt(EDGES.length - 1))
                .mapToObj(start -> new TokenRange(
                        new Token(EDGES[start]), new Token(EDGES[random.nextInt(start + 1, EDGES.length)])))
                .toList());
    }
}
