package dev.ringfort.cql.expression;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.syntax.Term;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Resolves the names in one term, from the inside out. For one thread. */
final class Analysis {
    private static final Operand NULL = new Operand.Open(new Term.Null(), (type, _) -> Expression.of(type, null));

    private final Expressions expressions;
    /** Null unless the term is a selector. */
    private final @Nullable Aggregates aggregates;

    private final Set<Column> columns = new LinkedHashSet<>();
    /** The terms that are labelled as others. */
    private final IdentityHashMap<Term, Term> labelled = new IdentityHashMap<>(1);

    private boolean insideAggregate;

    Analysis(Expressions expressions, @Nullable Aggregates aggregates) {
        this.expressions = expressions;
        this.aggregates = aggregates;
    }

    List<Column> columns() {
        return List.copyOf(columns);
    }

    String label(Term term) {
        return term.label(part -> labelled.getOrDefault(part, part));
    }

    Operand operand(Term term) {
        return switch (term) {
            case Term.Constant literal -> new Operand.Literal(literal);
            case Term.Null _ -> NULL;
            case Term.Marker marker -> new Operand.Open(term, (type, receiver) -> marker(marker, type, receiver));
            case Term.ColumnName name -> new Operand.Typed(term, column(name));
            case Term.Hinted hinted -> hint(hinted);
            case Term.Tuple(List<Term> elements) -> tuple(term, operands(elements));
            case Term.ListLiteral(List<Term> elements) -> Composite.of(term, operands(elements), isSelector());
            case Term.SetLiteral(List<Term> elements) -> Composite.of(term, operands(elements), isSelector());
            case Term.MapLiteral map -> map(map);
            case Term.UserLiteral(List<String> names, List<Term> values) ->
                Composite.ofFields(term, byName(names, operands(values)), NULL, null);
            case Term.Arithmetic(var operator, Term left, Term right) ->
                new Invocation(
                        term, Operators.nameOf(operator), Operators.of(operator), operands(List.of(left, right)));
            case Term.Negation(Term inner) ->
                new Invocation(term, "_negate", Operators.NEGATION, List.of(operand(inner)));
            case Term.Cast cast -> cast(cast);
            case Term.Call call -> call(call);
            case Term.Field(Term of, String name) ->
                new Operand.Typed(term, Selections.field(operand(of).alone(), of, name));
            case Term.Element(Term of, Term _) ->
                new Operand.Typed(term, Selections.byKey(operand(of).alone(), term, expressions));
            case Term.Slice slice ->
                new Operand.Typed(term, Selections.byKey(operand(slice.of()).alone(), term, expressions));
            case Term.CellTime time ->
                new Operand.Typed(
                        term, CellTimes.compile(time, operand(time.of()).alone(), expressions));
            case Term.RowCount _ -> new Operand.Typed(term, aggregatesFor(term).rowCount());
            case Term.Aggregate call -> new Operand.Typed(term, aggregate(call));
        };
    }

    private boolean isSelector() {
        return aggregates != null;
    }

    private List<Operand> operands(List<Term> terms) {
        List<Operand> operands = new ArrayList<>(terms.size());
        for (Term term : terms) {
            operands.add(operand(term));
        }
        return operands;
    }

    private Expression marker(Term.Marker marker, Type type, String receiver) {
        expressions
                .compilation()
                .declare(marker, expressions.layout().table(), isSelector() ? Operand.SELECTION : receiver, type);
        int index = marker.index();
        return new Expression(type, (execution, _) -> execution.values().get(index));
    }

    private Expression column(Term.ColumnName name) {
        if (!isSelector()) {
            throw new CqlException.Syntax(
                    "Expected a value but found the name " + name.name() + ". Text goes in single quotes.");
        }
        Column column = expressions.layout().column(name.name());
        columns.add(column);
        int slot = expressions.layout().slot(column);
        return new Expression(column.type(), (_, row) -> requireNonNull(row).value(slot));
    }

    private Operand hint(Term.Hinted hinted) {
        String keyspace = expressions.layout().table().keyspace();
        Type type = expressions.compilation().type(hinted.type(), keyspace);
        labelled.put(hinted, new Term.Hinted(hinted.type().in(keyspace), hinted.term()));
        return new Operand.Hint(hinted, type, operand(hinted.term()), isSelector());
    }

    private Operand tuple(Term term, List<Operand> fields) {
        Operand tuple = Composite.of(term, fields, isSelector());
        return fields.size() == 1 ? new Operand.Parenthesized(term, fields.getFirst(), tuple) : tuple;
    }

    private Operand map(Term.MapLiteral map) {
        List<Operand> values = operands(map.values());
        if (!map.keys().stream().allMatch(Term.ColumnName.class::isInstance)) {
            return Composite.of(map, inTurn(map.keys(), values), isSelector());
        }
        List<String> names = map.keys().stream().map(Term::label).toList();
        return Composite.ofFields(map, byName(names, values), NULL, () -> inTurn(map.keys(), values));
    }

    private List<Operand> inTurn(List<Term> keys, List<Operand> values) {
        List<Operand> parts = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            parts.add(operand(keys.get(i)));
            parts.add(values.get(i));
        }
        return parts;
    }

    private static Map<String, Operand> byName(List<String> names, List<Operand> values) {
        Map<String, Operand> fields = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            if (fields.put(names.get(i), values.get(i)) != null) {
                throw new CqlException.Invalid("In braces, " + names.get(i) + " is given twice.");
            }
        }
        return fields;
    }

    private Operand cast(Term.Cast cast) {
        Operand inner = operand(cast.term());
        if (inner.ownType() == cast.type()
                || (inner instanceof Operand.Literal && inner.preferredType() == cast.type())) {
            labelled.put(cast, cast.term());
            return new Operand.Hint(cast, cast.type(), inner, true);
        }
        return new Invocation(cast, "cast_as_" + cast.type().cql(), Casts.to(cast.type()), List.of(inner));
    }

    private Operand call(Term.Call call) {
        List<Operand> arguments = operands(call.arguments());
        String name = call.function();
        if (arguments.isEmpty()) {
            expressions.compilation().noteChangingFunction(); // Only a clock or chance can give its value.
        }
        if (!Builtins.isFromJson(name)) {
            return new Invocation(call, name, Builtins.named(name, arguments, expressions.layout()), arguments);
        }
        if (isSelector()) {
            throw new CqlException.Invalid(name + " takes its type from a column, so a SELECT cannot select it.");
        }
        return new Operand.Open(
                call,
                (type, receiver) -> new Invocation(call, name, List.of(Builtins.fromJson(type, receiver)), arguments)
                        .as(type, receiver));
    }

    private Expression aggregate(Term.Aggregate call) {
        Aggregates hook = aggregatesFor(call);
        insideAggregate = true;
        Operand argument = operand(call.argument());
        Type type = argument.preferredType();
        boolean anyWillDo = type == null && call.function() == Term.Aggregate.Function.COUNT;
        Expression compiled = argument.as(anyWillDo ? Scalar.BLOB : argument.known(type), Operand.SELECTION);
        insideAggregate = false;
        return hook.aggregate(call, compiled);
    }

    private Aggregates aggregatesFor(Term call) {
        if (aggregates == null || insideAggregate) {
            throw new CqlException.Invalid(
                    call.label() + " can stand only in what a SELECT selects, and not inside another aggregate.");
        }
        return aggregates;
    }
}
