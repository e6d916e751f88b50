package dev.ringfort.storage.index;

import dev.ringfort.core.data.Token;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.request.Position;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The first hits of a search, gathered from sources in any order. For one thread. */
final class Shortlist {
    private static final int MOST_BYTES = 256 << 10;

    private final Search search;
    private final Position start;
    private final NavigableSet<Position> hits = new TreeSet<>(Hits.ORDER);
    private @Nullable Position end;
    private long bytes;

    Shortlist(Search search) {
        this.search = search;
        start = search.start();
    }

    Position start() {
        return start;
    }

    /** The last token that can still have a place. */
    Token lastToken() {
        Token last = search.tokens().ranges().getLast().end();
        return end == null || last.compareTo(end.key().token()) < 0
                ? last
                : end.key().token();
    }

    boolean mayWant(Token token) {
        return start.key().token().compareTo(token) <= 0
                && token.compareTo(lastToken()) <= 0
                && search.tokens().contains(token);
    }

    /** Whether nothing from there on can have a place. */
    boolean endsBefore(Position position) {
        return lastToken().compareTo(position.key().token()) < 0
                || (end != null && Hits.ORDER.compare(end, position) < 0);
    }

    void offer(Position hit) {
        if (Hits.ORDER.compare(start, hit) >= 0
                || endsBefore(hit)
                || !mayWant(hit.key().token())
                || !hits.add(hit)) {
            return;
        }
        bytes += size(hit);
        while (hits.size() > search.wantedHits() || (bytes > MOST_BYTES && hits.size() > 1)) {
            bytes -= size(hits.removeLast());
            end = cutAfter(hits.last());
        }
    }

    /** Says that some source has not been searched past the position, which lies after the start. */
    void endAt(Position cut) {
        if (!endsBefore(cut)) {
            end = cut;
            while (!hits.isEmpty() && endsBefore(hits.last())) {
                bytes -= size(hits.removeLast());
            }
        }
    }

    Hits finish() {
        return new Hits(List.copyOf(hits), end);
    }

    static Position cutAfter(Position hit) {
        return new Position(hit.key(), hit.cut().after());
    }

    private static int size(Position hit) {
        return hit.key().bytes().length() + hit.cut().bytes().length();
    }
}
