package dev.ringfort.cql.syntax;

import dev.ringfort.cql.grammar.CqlParser;
import dev.ringfort.cql.syntax.Term.Arithmetic;
import dev.ringfort.cql.syntax.Term.Arithmetic.Operator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Reads the SET clause of an UPDATE and the columns of a DELETE, with their terms in the order of the text. */
final class ChangeReader {
    private final TermReader terms;

    ChangeReader(TermReader terms) {
        this.terms = terms;
    }

    /** A column or field that is given a whole value can be changed in no other way. */
    List<Change> assignments(List<CqlParser.AssignmentContext> assignments) {
        List<Change> changes = new ArrayList<>();
        Map<String, Change> firstByColumn = new HashMap<>();
        Set<List<String>> fields = new HashSet<>();
        for (CqlParser.AssignmentContext assignment : assignments) {
            Change change = assignment(assignment);
            Change first = firstByColumn.putIfAbsent(change.column(), change);
            if (first instanceof Change.Assign || (first != null && change instanceof Change.Assign)) {
                throw SyntaxErrors.at(assignment.getStart(), "the column " + change.column() + " is set twice.");
            }
            if (change instanceof Change.AssignField set && !fields.add(List.of(set.column(), set.field()))) {
                throw SyntaxErrors.at(assignment.getStart(), "the field " + set.field() + " is set twice.");
            }
            changes.add(change);
        }
        return changes;
    }

    Change deletion(CqlParser.DeletedContext deleted) {
        String column = Names.of(deleted.name());
        if (deleted.part() == null) {
            return new Change.Delete(column);
        }
        return switch (terms.part(new Term.ColumnName(column), deleted.part())) {
            case Term.Field field -> new Change.AssignField(column, field.name(), new Term.Null());
            case Term.Element element -> new Change.DeleteElement(column, element.key());
            default -> throw SyntaxErrors.at(deleted.getStart(), "a range of elements cannot be deleted. Name each.");
        };
    }

    private Change assignment(CqlParser.AssignmentContext assignment) {
        String column = Names.of(assignment.name());
        String sign = assignment.sign.getText();
        if (assignment.part() == null) {
            return switch (sign) {
                case "+=" -> new Change.Add(column, terms.value(assignment.term()));
                case "-=" -> new Change.Subtract(column, terms.value(assignment.term()));
                default ->
                    whole(
                            column,
                            terms.assigned(assignment.term()),
                            assignment.term().getStart());
            };
        }
        if (!sign.equals("=")) {
            throw SyntaxErrors.at(assignment.sign, "an element or a field can only be set, with =.");
        }
        Term part = terms.part(new Term.ColumnName(column), assignment.part());
        Term value = terms.value(assignment.term());
        return switch (part) {
            case Term.Field field -> new Change.AssignField(column, field.name(), value);
            case Term.Element element -> new Change.AssignElement(column, element.key(), value);
            default -> throw SyntaxErrors.at(assignment.getStart(), "a range of elements cannot be set. Name each.");
        };
    }

    private static Change whole(String column, Term term, Token where) {
        if (term instanceof Arithmetic(Operator operator, Term left, Term.ColumnName(String name))
                && operator == Operator.ADD
                && name.equals(column)) {
            return new Change.Prepend(column, plain(left, where));
        }
        Change relative = relative(column, term, where);
        return relative != null ? relative : new Change.Assign(column, plain(term, where));
    }

    /** Takes the column off the front of {@code c + a + b}. As in Cassandra, what follows the first sign is one term. */
    private static @Nullable Change relative(String column, Term term, Token where) {
        if (!(term instanceof Arithmetic(Operator operator, Term left, Term right))
                || (operator != Operator.ADD && operator != Operator.SUBTRACT)) {
            return null;
        }
        Term operand = plain(right, where);
        if (left.equals(new Term.ColumnName(column))) {
            return operator == Operator.ADD ? new Change.Add(column, operand) : new Change.Subtract(column, operand);
        }
        return switch (relative(column, left, where)) {
            case Change.Add add -> new Change.Add(column, new Arithmetic(operator, add.value(), operand));
            case Change.Subtract subtract ->
                new Change.Subtract(column, new Arithmetic(operator, subtract.value(), operand));
            case null, default -> null;
        };
    }

    /** A term that names no column. */
    private static Term plain(Term term, Token where) {
        return switch (term) {
            case Term.ColumnName(String name) ->
                throw SyntaxErrors.at(
                        where,
                        "expected a value but found the name " + name + ". Text goes in single quotes, and a column can"
                                + " be computed only from itself, as in c = c + x, c = c - x or c = x + c.");
            case Arithmetic(Operator operator, Term left, Term right) ->
                new Arithmetic(operator, plain(left, where), plain(right, where));
            default -> term;
        };
    }
}
