package dev.ringfort.cql.where;

import dev.ringfort.core.index.Folding;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What merged rows are tested against in one execution. The tests of the partition key and of static columns are kept
 * apart, so that a partition that fails them need not be read to its end.
 */
public final class Filter {
    private final List<Predicate<CurrentRow>> ofPartition = new ArrayList<>();
    private final List<Predicate<CurrentRow>> ofRow = new ArrayList<>();

    Filter(List<Restriction> restrictions, Map<Restriction, Indexed> indexed, Layout layout, Execution execution) {
        for (Restriction restriction : restrictions) {
            List<Predicate<CurrentRow>> tests = switch (restriction.first().kind()) {
                case PARTITION_KEY, STATIC -> ofPartition;
                case CLUSTERING, REGULAR -> ofRow;
            };
            Indexed by = indexed.get(restriction);
            tests.add(restriction.bind(
                    layout, execution, by == null ? Folding.NONE : by.terms().folding()));
        }
    }

    public boolean testsPartitions() {
        return !ofPartition.isEmpty();
    }

    public boolean testsRows() {
        return !ofRow.isEmpty();
    }

    public boolean admitsPartition(CurrentRow row) {
        return passes(ofPartition, row);
    }

    public boolean admitsRow(CurrentRow row) {
        return passes(ofRow, row);
    }

    private static boolean passes(List<Predicate<CurrentRow>> tests, CurrentRow row) {
        for (int i = 0; i < tests.size(); i++) {
            if (!tests.get(i).test(row)) {
                return false;
            }
        }
        return true;
    }
}
