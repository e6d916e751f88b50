package dev.ringfort.cql.syntax;

import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.grammar.CqlParser;
import dev.ringfort.cql.syntax.Relation.Operator;
import dev.ringfort.cql.syntax.Relation.Subject;
import dev.ringfort.cql.syntax.Statement.Assignment;
import dev.ringfort.cql.syntax.Statement.Using;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the parse tree of one statement into a {@link Statement}, reading its terms in the order of the text. */
final class StatementReader {
    private static final String CONDITIONS = "conditional writes (IF)";

    private final TermReader terms;

    StatementReader(TermReader terms) {
        this.terms = terms;
    }

    Statement read(CqlParser.StatementContext statement) {
        return switch (statement.getChild(0)) {
            case CqlParser.SelectContext select -> select(select);
            case CqlParser.ModificationContext modification -> modification(modification);
            case CqlParser.BatchContext batch -> batch(batch);
            case CqlParser.UseContext use -> new Statement.Use(Names.of(use.name()));
            default -> DefinitionReader.read(statement);
        };
    }

    private static void refuseIfPresent(@Nullable Object clause, String feature) {
        if (clause != null) {
            throw Unsupported.feature(feature);
        }
    }

    private Statement select(CqlParser.SelectContext select) {
        refuseIfPresent(select.JSON(), "SELECT JSON");
        refuseIfPresent(select.GROUP(), "GROUP BY");
        return new Statement.Select(
                select.DISTINCT() != null,
                select.selector().stream().map(this::selector).toList(),
                Names.table(select.tableName()),
                select.where() == null ? List.of() : where(select.where()),
                select.ordering().stream().map(StatementReader::ordering).toList(),
                quantity(select.perPartition),
                quantity(select.limit),
                select.ALLOW() != null);
    }

    private Statement.Selector selector(CqlParser.SelectorContext selector) {
        return new Statement.Selector(
                terms.selector(selector.term()), selector.name() == null ? null : Names.of(selector.name()));
    }

    private static Statement.Ordering ordering(CqlParser.OrderingContext ordering) {
        refuseIfPresent(ordering.ANN(), "vector search (ANN OF)");
        return new Statement.Ordering(Names.of(ordering.name()), ordering.DESC() != null);
    }

    private @Nullable Term quantity(CqlParser.@Nullable QuantityContext quantity) {
        return quantity == null ? null : terms.quantity(quantity);
    }

    private List<Relation> where(CqlParser.WhereContext where) {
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

    private Statement batch(CqlParser.BatchContext batch) {
        refuseIfPresent(batch.COUNTER(), "counters (BEGIN COUNTER BATCH)");
        return new Statement.Batch(
                using(batch.using()),
                batch.modification().stream().map(this::modification).toList());
    }

    private Statement.Modification modification(CqlParser.ModificationContext modification) {
        if (modification.insert() != null) {
            return insert(modification.insert());
        }
        return modification.update() != null ? update(modification.update()) : delete(modification.delete());
    }

    private Statement.Insert insert(CqlParser.InsertContext insert) {
        refuseIfPresent(insert.JSON(), "INSERT JSON");
        refuseIfPresent(insert.IF(), CONDITIONS);
        List<String> columns = Names.of(insert.names());
        List<Term> values = terms.values(insert.terms());
        if (columns.size() != values.size()) {
            throw new CqlException.Invalid(
                    "The INSERT names %d columns but gives %d values.".formatted(columns.size(), values.size()));
        }
        return new Statement.Insert(
                Names.table(insert.tableName()),
                IntStream.range(0, columns.size())
                        .mapToObj(i -> new Assignment(columns.get(i), values.get(i)))
                        .toList(),
                using(insert.using()));
    }

    private Statement.Update update(CqlParser.UpdateContext update) {
        refuseIfPresent(update.conditions(), CONDITIONS);
        Using using = using(update.using());
        Map<String, Assignment> assignments = new LinkedHashMap<>();
        for (CqlParser.AssignmentContext assignment : update.assignment()) {
            refuseIfPresent(assignment.part(), "setting an element or a field");
            if (!assignment.sign.getText().equals("=")) {
                throw Unsupported.feature("counters or adding to collections (" + assignment.sign.getText() + ")");
            }
            String column = Names.of(assignment.name());
            if (assignments.put(column, new Assignment(column, terms.value(assignment.term()))) != null) {
                throw SyntaxErrors.at(assignment.getStart(), "the column " + column + " is set twice.");
            }
        }
        return new Statement.Update(
                Names.table(update.tableName()), using, List.copyOf(assignments.values()), where(update.where()));
    }

    private Statement.Delete delete(CqlParser.DeleteContext delete) {
        refuseIfPresent(delete.conditions(), CONDITIONS);
        delete.deleted().forEach(deleted -> refuseIfPresent(deleted.part(), "deleting an element or a field"));
        return new Statement.Delete(
                delete.deleted().stream()
                        .map(deleted -> Names.of(deleted.name()))
                        .distinct()
                        .toList(),
                Names.table(delete.tableName()),
                new Using(null, quantity(delete.quantity())),
                where(delete.where()));
    }

    private Using using(CqlParser.@Nullable UsingContext using) {
        if (using == null) {
            return Using.NOTHING;
        }
        Term ttl = null;
        Term timestamp = null;
        for (CqlParser.AttributeContext attribute : using.attribute()) {
            boolean isTtl = attribute.TTL() != null;
            if ((isTtl ? ttl : timestamp) != null) {
                throw SyntaxErrors.at(attribute.getStart(), attribute.getStart().getText() + " is given twice.");
            }
            if (isTtl) {
                ttl = terms.quantity(attribute.quantity());
            } else {
                timestamp = terms.quantity(attribute.quantity());
            }
        }
        return new Using(ttl, timestamp);
    }
}
