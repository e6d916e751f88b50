package dev.ringfort.cql.where;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Slice;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Finds the runs of stored rows that equalities on a clustering prefix, and bounds on what follows it, select. */
final class Slices {
    private Slices() {}

    /** In storage order, with no two touching. */
    static List<Slice> of(Layout layout, List<List<Bytes>> prefixes, List<Condition> bounds, Execution execution) {
        List<List<Bytes>> limits = new ArrayList<>(bounds.size());
        for (Condition bound : bounds) {
            limits.add(bound.operand().apply(execution).getFirst());
        }
        List<Slice> slices = new ArrayList<>(prefixes.size());
        long bytes = 0;
        for (List<Bytes> prefix : prefixes) {
            if (isTooLongForAnyRow(prefix)) {
                continue;
            }
            List<Slice> selected = bounds.isEmpty()
                    ? List.of(enclosing(layout, prefix))
                    : beyond(layout, prefix, bounds.getFirst(), limits.getFirst());
            if (bounds.size() > 1) {
                selected = intersection(selected, beyond(layout, prefix, bounds.getLast(), limits.getLast()));
            }
            for (Slice slice : selected) {
                slices.add(slice);
                bytes += Math.max(
                        slice.start().bytes().length(), slice.end().bytes().length());
            }
            Combinations.requireBounded(prefixes.size(), bytes);
        }
        return slices.size() <= 1 ? slices : coalesced(slices);
    }

    private static boolean isTooLongForAnyRow(List<Bytes> prefix) {
        long size = 0;
        for (int i = 0; i < prefix.size(); i++) {
            size += prefix.get(i).length();
        }
        return size > Limits.KEY_BYTES;
    }

    private static Slice enclosing(Layout layout, List<Bytes> prefix) {
        if (prefix.isEmpty()) {
            return Slice.ALL;
        }
        Clustering start = layout.place(prefix, Clustering.BEFORE);
        return new Slice(start, start.after());
    }

    /**
     * The rows with the prefix that satisfy one bound. {@code (a, b) > (1, 2)} is {@code a > 1}, or {@code a = 1} and
     * {@code b > 2}; each of those is one run, on the side that its last column's order decides.
     */
    private static List<Slice> beyond(Layout layout, List<Bytes> prefix, Condition bound, List<Bytes> limit) {
        List<Slice> runs = new ArrayList<>(limit.size());
        for (int i = 0; i < limit.size(); i++) {
            Slice fixed = enclosing(layout, Combinations.join(prefix, limit.subList(0, i)));
            boolean inclusive = i == limit.size() - 1 && bound.operator().holds(0);
            boolean onwards =
                    bound.operator().isLowerBound() != bound.columns().get(i).descending();
            Clustering cut = layout.place(
                    Combinations.join(prefix, limit.subList(0, i + 1)),
                    onwards == inclusive ? Clustering.BEFORE : Clustering.AFTER);
            runs.add(onwards ? new Slice(cut, fixed.end()) : new Slice(fixed.start(), cut));
        }
        return runs;
    }

    private static List<Slice> intersection(List<Slice> these, List<Slice> those) {
        List<Slice> both = new ArrayList<>();
        for (Slice a : these) {
            for (Slice b : those) {
                Clustering start = a.start().compareTo(b.start()) > 0 ? a.start() : b.start();
                Clustering end = a.end().compareTo(b.end()) < 0 ? a.end() : b.end();
                if (start.compareTo(end) < 0) {
                    both.add(new Slice(start, end));
                }
            }
        }
        return both;
    }

    /** Sorts slices that do not overlap, and joins those that touch. */
    private static List<Slice> coalesced(List<Slice> slices) {
        slices.sort(Comparator.comparing(Slice::start));
        List<Slice> joined = new ArrayList<>();
        for (Slice slice : slices) {
            boolean touches = !joined.isEmpty() && joined.getLast().end().equals(slice.start());
            joined.add(touches ? new Slice(joined.removeLast().start(), slice.end()) : slice);
        }
        return joined;
    }
}
