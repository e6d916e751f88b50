package dev.ringfort.core.index;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.request.Position;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The rows that may meet a criterion, as far as a search has come.
 *
 * @param found in the table's order, each once. Its place is a row's, or {@link Clustering#END} for a whole partition
 * @param end the cut up to which none is missing; null if there are no more
 */
public record Hits(List<Position> found, @Nullable Position end) {
    public static final Hits NONE = new Hits(List.of(), null);
    public static final Comparator<Position> ORDER =
            Comparator.comparing(Position::key).thenComparing(Position::cut);

    private static final Comparator<@Nullable Position> REACH = Comparator.nullsLast(ORDER);

    /** What any of two sources has, as far as both have come. */
    public Hits plus(Hits other) {
        Position reached = REACH.compare(end, other.end) <= 0 ? end : other.end;
        SortedSet<Position> both = new TreeSet<>(ORDER);
        both.addAll(found);
        both.addAll(other.found);
        both.removeIf(hit -> REACH.compare(hit, reached) > 0);
        return new Hits(List.copyOf(both), reached);
    }

    /**
     * The rows that may meet all of several criteria. The one that has come furthest is the most selective, and the others
     * thin it out as far as they have come. Each must be the sum over all replicas: a row's cells may be spread over them.
     */
    public static Hits common(List<Hits> each) {
        if (each.size() == 1) {
            return each.getFirst();
        }
        Hits furthest = Collections.max(
                each,
                Comparator.<Hits, @Nullable Position>comparing(Hits::end, REACH).thenComparing(Hits::namesRows));
        return new Hits(
                furthest.found.stream()
                        .filter(hit -> each.stream().allMatch(hits -> hits.allows(hit)))
                        .toList(),
                furthest.end);
    }

    public void encode(Encoder out) {
        out.list(found, Position::encode).nullable(end, Position::encode);
    }

    public static Hits decode(Decoder in) {
        return new Hits(in.list(Position::decode), in.nullable(Position::decode));
    }

    private boolean namesRows() {
        return found.isEmpty() || !found.getFirst().cut().equals(Clustering.END);
    }

    private boolean allows(Position hit) {
        var whole = new Position(hit.key(), Clustering.END);
        if (REACH.compare(end, whole) < 0 || has(hit) || has(whole)) {
            return true;
        }
        int before = -Collections.binarySearch(found, whole, ORDER) - 2;
        return hit.equals(whole) && before >= 0 && found.get(before).key().equals(hit.key());
    }

    private boolean has(Position hit) {
        return Collections.binarySearch(found, hit, ORDER) >= 0;
    }
}
