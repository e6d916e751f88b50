package dev.ringfort.cql.where;

import dev.ringfort.core.schema.Clause;
import dev.ringfort.core.schema.Column;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.syntax.Definition;
import dev.ringfort.cql.syntax.Relation;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The WHERE clause of a new view, compiled against its base. Its values are worked out once, when the view is created. */
public final class ViewClauses {
    private final List<Function<Execution, Clause>> clauses;

    public ViewClauses(List<Definition.ViewClause> where, Expressions expressions) {
        clauses = where.stream().map(clause -> compile(clause, expressions)).toList();
        Where.requireConsistent(
                where.stream()
                        .flatMap(clause -> Stream.ofNullable(clause.relation()))
                        .toList(),
                expressions);
    }

    public List<Clause> evaluate(Execution execution) {
        return clauses.stream().map(clause -> clause.apply(execution)).toList();
    }

    private static Function<Execution, Clause> compile(Definition.ViewClause clause, Expressions expressions) {
        List<Column> columns =
                clause.columns().stream().map(expressions.layout()::column).toList();
        List<Integer> ids = columns.stream().map(Column::id).toList();
        Relation relation = clause.relation();
        if (relation == null) {
            return _ -> new Clause(ids, false, Clause.Test.NOT_NULL, List.of(), clause.text());
        }
        if (!columns.getFirst().isPrimaryKey()) {
            throw new CqlException.Invalid(
                    "%s is not part of the PRIMARY KEY of %s, so a view can restrict it only with IS NOT NULL."
                            .formatted(
                                    columns.getFirst().name(),
                                    expressions.layout().table().qualifiedName()));
        }
        if (relation.subject() == Relation.Subject.ANY_VALUE || relation.subject() == Relation.Subject.ANY_KEY) {
            var containment = Containment.compile(relation, expressions);
            boolean onKey = containment.key() != null;
            return execution -> new Clause(
                    ids,
                    false,
                    onKey ? Clause.Test.CONTAINS_KEY : Clause.Test.CONTAINS,
                    List.of(List.of(onKey ? containment.wantedKey(execution) : containment.wantedValue(execution))),
                    clause.text());
        }
        var condition = Condition.compile(relation, expressions);
        Clause.Test test = switch (condition.operator()) {
            case EQUAL, IN -> Clause.Test.EQUAL;
            case LESS -> Clause.Test.LESS;
            case AT_MOST -> Clause.Test.AT_MOST;
            case GREATER -> Clause.Test.GREATER;
            case AT_LEAST -> Clause.Test.AT_LEAST;
        };
        return execution ->
                new Clause(ids, condition.tupled(), test, List.copyOf(condition.distinct(execution)), clause.text());
    }
}
