package dev.ringfort.cql.where;

import dev.ringfort.core.index.Criterion;
import dev.ringfort.core.index.Folding;
import dev.ringfort.core.index.Terms;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Index;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import java.util.function.Predicate;

/** A compiled relation on columns, which rows can be tested against. */
sealed interface Restriction permits Condition, Containment {
    Column first();

    /** The test, with its operands for one execution. Texts are compared as the folding leaves them. */
    Predicate<CurrentRow> bind(Layout layout, Execution execution, Folding folding);

    /** Whether an index of its column finds all the rows that pass. */
    boolean fits(Index index);

    /** For an index that it {@link #fits}. */
    Criterion criterion(Terms terms, Execution execution);
}
