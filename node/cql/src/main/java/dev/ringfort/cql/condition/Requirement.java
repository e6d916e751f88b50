package dev.ringfort.cql.condition;

import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.schema.Column;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Precondition;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The compiled IF of one statement. Immutable. */
public final class Requirement {
    private final Precondition source;
    private final List<ColumnCheck> checks;

    public Requirement(Precondition source, Expressions expressions) {
        this.source = source;
        checks = source instanceof Precondition.OnColumns(var given)
                ? given.stream()
                        .map(check -> ColumnCheck.compile(check, expressions))
                        // A refusal shows the columns in this order, which is Cassandra's.
                        .sorted(Comparator.comparing(check -> check.column().kind() == Column.Kind.STATIC))
                        .toList()
                : List.of();
    }

    public boolean tests(Column.Kind kind) {
        return checks.stream().anyMatch(check -> check.column().kind() == kind);
    }

    /** Takes the row that the statement names, or null if it names the static columns alone. */
    public void addTo(Conditions conditions, @Nullable Clustering row, Execution execution) {
        if (checks.isEmpty()) {
            conditions.expect(row, source instanceof Precondition.Present);
        }
        for (ColumnCheck check : checks) {
            conditions.expect(
                    check.column().kind() == Column.Kind.STATIC ? null : row,
                    check.column(),
                    check.binding().apply(execution));
        }
    }
}
