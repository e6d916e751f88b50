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

    Relation relation(CqlParser.RelationContext relation) {
        return switch (relation) {
            case CqlParser.ColumnRelationContext column ->
                comparison(Subject.COLUMN, List.of(Names.of(column.name())), column.comparison());
            case CqlParser.TupleRelationContext tuple -> onTuple(tuple);
            case CqlParser.TokenRelationContext token ->
                new Relation(
                        Subject.TOKEN, Names.of(token.names()), operator(token.operator()), terms.value(token.term()));
            case CqlParser.NestedRelationContext nested -> relation(nested.relation());
            default -> onCollection((CqlParser.OtherRelationContext) relation);
        };
    }

    private Relation onTuple(CqlParser.TupleRelationContext tuple) {
        Relation relation = comparison(Subject.TUPLE, Names.of(tuple.names()), tuple.comparison());
        List<Term> operands =
                relation.operator() == Operator.IN && relation.value() instanceof Term.Tuple(List<Term> alternatives)
                        ? alternatives
                        : List.of(relation.value());
        if (!operands.stream().allMatch(operand -> operand instanceof Term.Tuple || operand instanceof Term.Marker)) {
            throw SyntaxErrors.at(
                    tuple.comparison().getStart(),
                    "columns in parentheses are compared with values in parentheses, or with a bind marker.");
        }
        return relation;
    }

    private Relation onCollection(CqlParser.OtherRelationContext relation) {
        Unsupported.ifPresent(relation.LIKE(), "LIKE");
        if (relation.IS() != null) {
            throw new CqlException.Invalid("IS NOT NULL is only for the WHERE clause of CREATE MATERIALIZED VIEW.");
        }
        String column = Names.of(relation.name());
        if (relation.CONTAINS() != null) {
            Subject subject = relation.KEY() == null ? Subject.ANY_VALUE : Subject.ANY_KEY;
            return new Relation(subject, List.of(column), Operator.EQUAL, terms.value(relation.term()));
        }
        CqlParser.ComparisonContext comparison = relation.comparison();
        if (!(terms.part(new Term.ColumnName(column), relation.part()) instanceof Term.Element entry)
                || comparison.IN() != null) {
            throw SyntaxErrors.at(
                    relation.part().getStart(), "the only relation on a part of a column is map[key] = value.");
        }
        if (operator(comparison.operator()) != Operator.EQUAL) {
            throw new CqlException.Invalid("An entry of " + column + " can only be compared with =.");
        }
        return new Relation(
                Subject.ENTRY, List.of(column), entry.key(), Operator.EQUAL, terms.value(comparison.term()));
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
