package dev.ringfort.cql.expression;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.layout.Element;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Term;
import dev.ringfort.cql.syntax.Term.CellTime.Aspect;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Compiles writetime, maxwritetime and ttl. For what has a cell for each element, the first and the last give a list. */
final class CellTimes {
    private interface Finder {
        List<? extends @Nullable Element> find(Execution execution, CurrentRow row);
    }

    /** @param several false once the selection is within one cell */
    private record Source(Type type, boolean several, Finder finder) {}

    private CellTimes() {}

    /** @param value the compiled argument */
    static Expression compile(Term.CellTime time, Expression value, Expressions expressions) {
        Source source = source(time.of(), time, expressions);
        Aspect aspect = time.aspect();
        Scalar type = aspect == Aspect.TTL ? Scalar.INT : Scalar.BIGINT;
        boolean listed = source.several() && aspect != Aspect.MAXWRITETIME;
        return new Expression(listed ? new Type.ListOf(type, false) : type, (execution, row) -> {
            Bytes selected = value.evaluation().on(execution, row);
            if (selected == null || (time.of() instanceof Term.Slice && new Decoder(selected).i32() == 0)) {
                return null;
            }
            List<@Nullable Bytes> times = new ArrayList<>();
            for (Element cell : source.finder().find(execution, requireNonNull(row))) {
                times.add(cell == null ? null : timeOf(cell, aspect, execution.now()));
            }
            return listed
                    ? Parts.ofElements(times, 1)
                    : times.stream()
                            .filter(Objects::nonNull)
                            .max(SortKey.order(type))
                            .orElse(null);
        });
    }

    private static @Nullable Bytes timeOf(Element cell, Aspect aspect, long now) {
        if (aspect != Aspect.TTL) {
            return Numbers.ofLong(cell.timestamp());
        }
        return cell.deadline() == 0 ? null : Numbers.ofInt((int) (cell.deadline() - now));
    }

    private static Source source(Term term, Term.CellTime time, Expressions expressions) {
        return switch (term) {
            case Term.ColumnName(String name) -> column(expressions.layout().column(name), time);
            case Term.Field(Term of, String name) -> field(source(of, time, expressions), name);
            case Term.Element element -> keys(source(element.of(), time, expressions), term, expressions);
            case Term.Slice slice -> keys(source(slice.of(), time, expressions), term, expressions);
            default -> throw new IllegalArgumentException(term.label() + " is not a column or a part of one");
        };
    }

    private static Source column(Column column, Term.CellTime time) {
        if (column.isPrimaryKey()) {
            throw new CqlException.Invalid(
                    time.label() + " has no value: the columns of the primary key are not cells.");
        }
        if (column.type().isMultiCell()) {
            return new Source(column.type(), true, (_, row) -> row.elements(column));
        }
        return new Source(column.type(), false, (_, row) -> {
            CellReader cell = row.cell(column);
            return cell == null
                    ? List.of()
                    : List.of(new Element(cell.path(), cell.value(), cell.timestamp(), cell.deadline()));
        });
    }

    private static Source field(Source whole, String name) {
        if (!whole.several()) {
            return whole;
        }
        int index = ((Type.UserDefined) whole.type()).indexOf(name);
        return new Source(
                whole.type(),
                false,
                (execution, row) -> whole.finder().find(execution, row).subList(index, index + 1));
    }

    private static Source keys(Source whole, Term selection, Expressions expressions) {
        if (!whole.several()) {
            return whole;
        }
        KeyRange range = KeyRange.compile(selection, whole.type(), expressions);
        return new Source(whole.type(), selection instanceof Term.Slice, (execution, row) -> {
            Predicate<Bytes> wanted = range.bind(execution);
            return whole.finder().find(execution, row).stream()
                    .filter(cell -> cell != null && wanted.test(cell.key()))
                    .toList();
        });
    }
}
