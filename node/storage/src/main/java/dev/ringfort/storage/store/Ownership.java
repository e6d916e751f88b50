package dev.ringfort.storage.store;

import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import java.util.ArrayList;
import java.util.List;

/** The ring divided into the tokens that a node keeps and the rest, each as sorted, disjoint ranges. */
record Ownership(List<TokenRange> owned, List<TokenRange> foreign) {
    static Ownership of(List<TokenRange> owned) {
        List<TokenRange> foreign = new ArrayList<>();
        Token reached = Token.MIN;
        for (TokenRange range : owned) {
            int order = reached.compareTo(range.start());
            if (order > 0) {
                throw new IllegalArgumentException("the owned ranges overlap or are not sorted, at " + range);
            }
            if (order < 0) {
                foreign.add(new TokenRange(reached, range.start()));
            }
            reached = range.end();
        }
        if (!reached.equals(Token.MAX)) {
            foreign.add(new TokenRange(reached, Token.MAX));
        }
        return new Ownership(List.copyOf(owned), foreign);
    }
}
