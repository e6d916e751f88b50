package dev.ringfort.cql.read;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.ResultMetadata;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.expression.Selected;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Select;
import dev.ringfort.cql.syntax.Term;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a SELECT selects.
 *
 * @param expressions one for each column of the result
 * @param columns the table's columns that they read
 * @param readsOutsideAggregates false if they need nothing of a group's first row
 */
record Selection(
        ResultMetadata metadata,
        List<Expression> expressions,
        List<Aggregation> aggregations,
        List<Column> columns,
        boolean readsOutsideAggregates) {
    static Selection compile(Select select, Expressions compiler) {
        Table table = compiler.layout().table();
        var calls = new Aggregation.Calls();
        List<ColumnSpec> specs = new ArrayList<>();
        List<Expression> expressions = new ArrayList<>();
        Set<Column> columns = new LinkedHashSet<>();
        boolean readsOutside = false;
        for (Select.Selector selector : select.selectors().isEmpty() ? everyColumn(table) : select.selectors()) {
            Selected selected = compiler.select(selector.term(), calls);
            expressions.add(selected.expression());
            specs.add(spec(
                    table,
                    selector.alias() != null ? selector.alias() : selected.name(),
                    selected.expression().type()));
            columns.addAll(selected.columns());
            readsOutside |= !selected.columns().isEmpty() && !(selector.term() instanceof Term.Aggregate);
        }
        return new Selection(
                ResultMetadata.of(select.json() ? List.of(spec(table, "[json]", Scalar.TEXT)) : specs),
                select.json() ? List.of(JsonRow.of(specs, expressions)) : expressions,
                calls.all(),
                List.copyOf(columns),
                readsOutside);
    }

    private static List<Select.Selector> everyColumn(Table table) {
        return table.columns().stream()
                .map(column -> new Select.Selector(new Term.ColumnName(column.name()), null))
                .toList();
    }

    private static ColumnSpec spec(Table table, String name, Type type) {
        return new ColumnSpec(
                table.keyspace(),
                table.name(),
                name.substring(0, Math.min(name.length(), 2 * Limits.NAME_LENGTH)),
                type);
    }

    boolean reads(Column.Kind kind) {
        return columns.stream().anyMatch(column -> column.kind() == kind);
    }

    /** Appends a row to an answer that has so many more bytes elsewhere. */
    void write(Execution execution, CurrentRow row, Encoder out, long elsewhere) {
        for (int i = 0; i < expressions.size(); i++) {
            Bytes value = value(expressions.get(i), execution, row);
            requireRoom(elsewhere + out.size() + (value == null ? 0 : value.length()), execution);
            Parts.write(value, out);
        }
    }

    static @Nullable Bytes value(Expression expression, Execution execution, @Nullable CurrentRow row) {
        Bytes value = expression.evaluation().on(execution, row);
        if (Values.isUnset(value)) {
            throw new CqlException.Invalid("A selected value cannot be unset.");
        }
        return value;
    }

    static void requireRoom(long answerBytes, Execution execution) {
        if (answerBytes > Limits.PAGE_BYTES
                && answerBytes > execution.context().readBudget().largestAnswer()) {
            throw new CqlException.Invalid(
                    "The answer is larger than this node's limit of %d bytes. Turn paging on, or select less."
                            .formatted(execution.context().readBudget().largestAnswer()));
        }
    }
}
