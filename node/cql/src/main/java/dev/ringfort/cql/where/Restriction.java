package dev.ringfort.cql.where;

import dev.ringfort.core.schema.Column;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Execution;
import java.util.function.Predicate;

/** A compiled relation on columns, which rows can be tested against. */
sealed interface Restriction permits Condition, Containment {
    Column first();

    /** The test, with its operands for one execution. */
    Predicate<CurrentRow> bind(Layout layout, Execution execution);
}
