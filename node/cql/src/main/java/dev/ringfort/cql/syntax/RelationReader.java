package dev.ringfort.cql.syntax;

import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.grammar.CqlParser;
import dev.ringfort.cql.syntax.Relation.Operator;
import dev.ringfort.cql.syntax.Relation.Subject;
import java.util.List;

/** Reads a WHERE clause. */
final class RelationReader {
    private final TermReader terms;

    RelationReader(TermReader terms) {
        this.terms = terms;
    }

    List<Relation> where(CqlParser.WhereContext where) {
        return where.relation().stream().map(this::relation).toList();
    }

    private Relation relation(CqlParser.RelationContext relation) {
        return switch (relation) {
            case CqlParser.ColumnRelationContext column ->
                comparison(Subject.COLUMN, List.of(Names.of(column.name())), column.comparison());
            case CqlParser.TupleRelationContext tuple ->
                comparison(Subject.TUPLE, Names.of(tuple.names()), tuple.comparison());
            case CqlParser.TokenRelationContext token ->
                new Relation(
                        Subject.TOKEN, Names.of(token.names()), operator(token.operator()), terms.value(token.term()));
            case CqlParser.NestedRelationContext nested -> relation(nested.relation());
            default -> throw Unsupported.feature("CONTAINS, LIKE, IS NOT NULL or relations on an element");
        };
    }

    private Relation comparison(Subject subject, List<String> columns, CqlParser.ComparisonContext comparison) {
        if (comparison.IN() == null) {
            return new Relation(subject, columns, operator(comparison.operator()), terms.value(comparison.term()));
        }
        Term alternatives = comparison.marker() != null
                ? terms.marker(comparison.marker())
                : new Term.Tuple(terms.values(comparison.terms()));
        return new Relation(subject, columns, Operator.IN, alternatives);
    }

    private static Operator operator(CqlParser.OperatorContext operator) {
        return switch (operator.getText()) {
            case "=" -> Operator.EQUAL;
            case "<" -> Operator.LESS;
            case "<=" -> Operator.AT_MOST;
            case ">" -> Operator.GREATER;
            case ">=" -> Operator.AT_LEAST;
            default -> throw new CqlException.Invalid("A WHERE clause cannot use !=.");
        };
    }
}
