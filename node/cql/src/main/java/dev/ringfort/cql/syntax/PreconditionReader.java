package dev.ringfort.cql.syntax;

import dev.ringfort.cql.grammar.CqlParser;
import dev.ringfort.cql.syntax.Precondition.Check;
import dev.ringfort.cql.syntax.Precondition.Test;
import org.jspecify.annotations.Nullable;

/** Reads the IF of an UPDATE or a DELETE, with its terms in the order of the text. */
record PreconditionReader(TermReader terms) {
    @Nullable
    Precondition read(CqlParser.@Nullable ConditionsContext conditions) {
        if (conditions == null) {
            return null;
        }
        return conditions.EXISTS() != null
                ? new Precondition.Present()
                : new Precondition.OnColumns(
                        conditions.condition().stream().map(this::check).toList());
    }

    private Check check(CqlParser.ConditionContext condition) {
        String column = Names.of(condition.name());
        Term whole = new Term.ColumnName(column);
        if (condition.CONTAINS() != null) {
            return new Check(
                    column,
                    whole,
                    condition.KEY() == null ? Test.CONTAINS : Test.CONTAINS_KEY,
                    terms.value(condition.term()));
        }
        Term subject = condition.part() == null ? whole : terms.part(whole, condition.part());
        if (subject instanceof Term.Slice) {
            throw SyntaxErrors.at(
                    condition.part().getStart(), "a condition cannot be on a range of elements. Name each.");
        }
        CqlParser.ComparisonContext comparison = condition.comparison();
        if (comparison.IN() == null) {
            return new Check(column, subject, test(comparison.operator()), terms.value(comparison.term()));
        }
        return new Check(
                column,
                subject,
                Test.IN,
                comparison.marker() != null
                        ? terms.marker(comparison.marker())
                        : new Term.Tuple(terms.values(comparison.terms())));
    }

    private static Test test(CqlParser.OperatorContext operator) {
        return switch (operator.getText()) {
            case "=" -> Test.EQUAL;
            case "<" -> Test.LESS;
            case "<=" -> Test.AT_MOST;
            case ">" -> Test.GREATER;
            case ">=" -> Test.AT_LEAST;
            default -> Test.UNEQUAL;
        };
    }
}
