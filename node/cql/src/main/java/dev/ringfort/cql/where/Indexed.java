package dev.ringfort.cql.where;

import dev.ringfort.core.index.Criterion;
import dev.ringfort.core.index.Terms;
import dev.ringfort.core.schema.Index;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.plan.Execution;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A restriction, and the index that finds its rows. */
record Indexed(Restriction restriction, Index index, Terms terms) {
    /** Two indexes on one column compare alike, but the plain one serves less. */
    static Optional<Indexed> of(Restriction restriction, Table table) {
        return table.indexes().stream()
                .filter(index -> index.column() == restriction.first().id())
                .filter(index -> restriction.fits(index))
                .map(index -> new Indexed(restriction, index, new Terms(table, index)))
                .min(Comparator.comparing(each -> each.index.isPlain()));
    }

    /** As in Cassandra, a range needs ALLOW FILTERING on a plain index, and on text. The index is used all the same. */
    boolean needsNoFiltering() {
        return !isRange()
                || (!index.isPlain()
                        && restriction.first().type() instanceof Scalar scalar
                        && scalar != Scalar.TEXT
                        && scalar != Scalar.ASCII);
    }

    boolean isRange() {
        return restriction instanceof Condition condition
                && condition.operator().isBound();
    }

    /** Two bounds on one column make one criterion. Null if they leave no value. */
    static @Nullable List<Criterion> criteria(Collection<Indexed> all, Execution execution) {
        List<Criterion> criteria = new ArrayList<>(all.size());
        Map<TableId, Criterion> ranges = new LinkedHashMap<>();
        for (Indexed each : all) {
            Criterion criterion = each.restriction.criterion(each.terms, execution);
            if (!each.isRange()) {
                criteria.add(criterion);
            } else if (ranges.merge(criterion.index(), criterion, Criterion::and) == null) {
                return null;
            }
        }
        criteria.addAll(ranges.values());
        return criteria;
    }
}
