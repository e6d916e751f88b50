package dev.ringfort.cql.where;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Relation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Multiplies out equalities and IN relations on columns that follow each other. */
final class Combinations {
    private Combinations() {}

    /** Every choice of one tuple from each condition, joined, in the order of the values. */
    static List<List<Bytes>> of(List<Condition> conditions, Execution execution) {
        if (conditions.size() == 1 && conditions.getFirst().operator() == Relation.Operator.EQUAL) {
            return conditions.getFirst().operand().apply(execution);
        }
        List<List<Bytes>> combinations = List.of(List.of());
        for (Condition condition : conditions) {
            combinations = extend(combinations, condition.distinct(execution));
        }
        return combinations;
    }

    static List<Bytes> join(List<Bytes> head, List<Bytes> tail) {
        if (head.isEmpty()) {
            return tail;
        }
        List<Bytes> joined = new ArrayList<>(head.size() + tail.size());
        joined.addAll(head);
        joined.addAll(tail);
        return joined;
    }

    private static List<List<Bytes>> extend(List<List<Bytes>> heads, Collection<List<Bytes>> tails) {
        long count = (long) heads.size() * tails.size();
        if (count > 1) {
            requireBounded(count, size(heads) * tails.size() + size(tails) * heads.size());
        }
        List<List<Bytes>> extended = new ArrayList<>((int) count);
        for (List<Bytes> head : heads) {
            for (List<Bytes> tail : tails) {
                extended.add(join(head, tail));
            }
        }
        return extended;
    }

    static void requireBounded(long count, long bytes) {
        if (count > Limits.COMBINATIONS || bytes > Limits.COMBINATION_BYTES) {
            throw new CqlException.Invalid(
                    "The IN relations multiply out to %d keys of %d bytes in all; the limits are %d and %d. Split the statement."
                            .formatted(count, bytes, Limits.COMBINATIONS, Limits.COMBINATION_BYTES));
        }
    }

    /** Counts a byte for each value too, so that empty ones are not free. */
    private static long size(Collection<List<Bytes>> tuples) {
        return tuples.stream()
                .flatMap(List::stream)
                .mapToLong(value -> value.length() + 1L)
                .sum();
    }
}
