package dev.ringfort.cql.read;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.ResultMetadata;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Select;
import dev.ringfort.cql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a SELECT selects.
 *
 * @param expressions one for each column of the result; null for {@code count(*)}
 * @param columns the table's columns that they read
 */
record Selection(
        ResultMetadata metadata, List<@Nullable Expression> expressions, List<Column> columns, boolean counts) {
    static Selection compile(List<Select.Selector> given, Expressions compiler) {
        Table table = compiler.layout().table();
        List<Select.Selector> selectors = !given.isEmpty()
                ? given
                : table.columns().stream()
                        .map(column -> new Select.Selector(new Term.ColumnName(column.name()), null))
                        .toList();
        List<ColumnSpec> specs = new ArrayList<>();
        List<@Nullable Expression> expressions = new ArrayList<>();
        for (Select.Selector selector : selectors) {
            Expression expression =
                    selector.term() instanceof Term.RowCount ? null : compiler.selector(selector.term());
            String name = selector.alias() != null
                    ? selector.alias()
                    : selector.term().label();
            expressions.add(expression);
            specs.add(new ColumnSpec(
                    table.keyspace(),
                    table.name(),
                    name.substring(0, Math.min(name.length(), 2 * Limits.NAME_LENGTH)),
                    expression == null ? Scalar.BIGINT : expression.type()));
        }
        List<Column> columns = selectors.stream()
                .flatMap(selector -> columnsIn(selector.term()))
                .map(compiler.layout()::column)
                .distinct()
                .toList();
        return new Selection(ResultMetadata.of(specs), expressions, columns, expressions.contains(null));
    }

    private static Stream<String> columnsIn(Term term) {
        return switch (term) {
            case Term.ColumnName(String name) -> Stream.of(name);
            case Term.CellTime time -> columnsIn(time.of());
            case Term.Call call -> call.arguments().stream().flatMap(Selection::columnsIn);
            case Term.Tuple tuple -> tuple.elements().stream().flatMap(Selection::columnsIn);
            case Term.Hinted hinted -> columnsIn(hinted.term());
            default -> Stream.empty();
        };
    }

    boolean reads(Column.Kind kind) {
        return columns.stream().anyMatch(column -> column.kind() == kind);
    }

    /** The value in one column of the result, which is null for {@code count(*)}. */
    @Nullable
    Bytes value(int index, Execution execution, CurrentRow row) {
        Expression expression = expressions.get(index);
        Bytes value = expression == null ? null : expression.evaluation().on(execution, row);
        if (Values.isUnset(value)) {
            throw new CqlException.Invalid("A selected value cannot be unset.");
        }
        return value;
    }

    void write(Execution execution, CurrentRow row, Encoder out, long room) {
        for (int i = 0; i < expressions.size(); i++) {
            append(value(i, execution, row), out, room);
        }
    }

    /** Refuses a value that would take the encoder past {@code room} bytes. */
    static void append(@Nullable Bytes value, Encoder out, long room) {
        if ((long) out.size() + (value == null ? 0 : value.length()) > room) {
            throw new CqlException.Invalid(
                    "The answer is larger than this node's limit, which is a fifth of its heap and at most %d MiB. Turn paging on, or select less."
                            .formatted(Limits.ANSWER_BYTES >> 20));
        }
        Parts.write(value, out);
    }
}
