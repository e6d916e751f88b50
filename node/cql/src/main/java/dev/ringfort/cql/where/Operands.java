package dev.ringfort.cql.where;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Compiles what stands on the right of a relation.
 *
 * @param tupled whether the columns are in parentheses, so that each operand is a tuple
 */
record Operands(List<Column> columns, boolean tupled, Expressions expressions) {
    /** One value for each column. */
    Function<Execution, List<Bytes>> one(Term term) {
        String name = tupled ? "(" + joinedNames() + ")" : joinedNames();
        if (!tupled || term instanceof Term.Marker) {
            Expression whole = expressions.value(term, type(), name);
            return execution -> split(whole.required(execution, name));
        }
        if (!(term instanceof Term.Tuple(List<Term> elements)) || elements.size() != columns.size()) {
            throw new CqlException.Invalid("%s must be compared with %d values in parentheses, not with %s."
                    .formatted(name, columns.size(), term.label()));
        }
        List<Expression> parts = IntStream.range(0, columns.size())
                .mapToObj(i -> expressions.value(
                        elements.get(i), columns.get(i).type(), columns.get(i).name()))
                .toList();
        return execution ->
                parts.stream().map(part -> part.required(execution, name)).toList();
    }

    /** The list after IN, or the one marker that stands for it. */
    Function<Execution, List<List<Bytes>>> alternatives(Term term) {
        if (term instanceof Term.Tuple(List<Term> elements)) {
            if (!columns.getFirst().isPrimaryKey()) {
                return ofCell(elements);
            }
            List<Function<Execution, List<Bytes>>> each =
                    elements.stream().map(this::one).toList();
            return execution -> each.stream()
                    .map(alternative -> alternative.apply(execution))
                    .toList();
        }
        String name = "in(" + joinedNames() + ")";
        Expression list = expressions.value(term, new Type.ListOf(type(), false), name);
        return execution -> Parts.elements(bounded(list.required(execution, name)), 1).stream()
                .map(this::split)
                .toList();
    }

    /** Refuses a list by the count that it starts with, before it is taken apart. */
    private static Bytes bounded(Bytes list) {
        if (!list.isEmpty()) {
            Combinations.requireBounded(new Decoder(list).i32(), list.length());
        }
        return list;
    }

    /** Outside the primary key a null among the alternatives is no mistake, and matches nothing. */
    private Function<Execution, List<List<Bytes>>> ofCell(List<Term> alternatives) {
        String name = joinedNames();
        List<Expression> each = alternatives.stream()
                .map(term -> expressions.value(term, type(), name))
                .toList();
        return execution -> each.stream()
                .filter(alternative -> alternative.value(execution) != null)
                .map(alternative -> List.of(alternative.required(execution, name)))
                .toList();
    }

    private String joinedNames() {
        return columns.stream().map(Column::name).collect(Collectors.joining(","));
    }

    private Type type() {
        return tupled
                ? new Type.TupleOf(columns.stream().map(Column::type).toList())
                : columns.getFirst().type();
    }

    private List<Bytes> split(Bytes value) {
        if (!tupled) {
            return List.of(value);
        }
        List<Bytes> fields = new ArrayList<>();
        for (Bytes field : Parts.fields(value)) {
            if (field != null) {
                fields.add(field);
            }
        }
        if (fields.size() != columns.size()) {
            throw new CqlException.Invalid(
                    "The tuple for (" + joinedNames() + ") needs a value for each column, and none can be null.");
        }
        return fields;
    }
}
