package dev.ringfort.cql.syntax;

import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.grammar.CqlParser;
import java.util.List;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.misc.Interval;

/** Reads CREATE MATERIALIZED VIEW. */
final class ViewReader {
    private ViewReader() {}

    static Definition.CreateView create(CqlParser.CreateViewContext create) {
        var terms = new TermReader();
        List<Definition.ViewClause> where = create.where() == null
                ? List.of()
                : create.where().relation().stream()
                        .map(relation -> clause(relation, terms))
                        .toList();
        if (terms.markers() > 0) {
            throw new CqlException.Invalid(
                    "A materialized view cannot be defined with bind markers. Write the values.");
        }
        return new Definition.CreateView(
                Names.table(create.view),
                create.IF() != null,
                Names.table(create.base),
                create.selector().stream()
                        .map(selector -> column(selector, terms))
                        .toList(),
                where,
                DefinitionReader.primaryKey(create.primaryKey()),
                DefinitionReader.clusteringOrder(create.tableOption()),
                DefinitionReader.properties(create.tableOption()));
    }

    private static String column(CqlParser.SelectorContext selector, TermReader terms) {
        if (selector.AS() == null && terms.selector(selector.term()) instanceof Term.ColumnName(String name)) {
            return name;
        }
        throw new CqlException.Invalid(
                "A materialized view selects columns as they are: no functions, parts or other names.");
    }

    private static Definition.ViewClause clause(CqlParser.RelationContext context, TermReader terms) {
        if (context instanceof CqlParser.NestedRelationContext nested) {
            return clause(nested.relation(), terms);
        }
        if (context instanceof CqlParser.OtherRelationContext other && other.IS() != null) {
            return new Definition.ViewClause(List.of(Names.of(other.name())), null, "IS NOT NULL");
        }
        Relation relation = new RelationReader(terms).relation(context);
        String text = switch (context) {
            case CqlParser.ColumnRelationContext column -> text(column.comparison());
            case CqlParser.TupleRelationContext tuple -> text(tuple.comparison());
            case CqlParser.OtherRelationContext other
            when other.CONTAINS() != null ->
                (other.KEY() == null ? "CONTAINS " : "CONTAINS KEY ") + source(other.term());
            default ->
                throw new CqlException.Invalid("A materialized view cannot restrict a token, or an entry of a map.");
        };
        return new Definition.ViewClause(relation.columns(), relation, text);
    }

    private static String text(CqlParser.ComparisonContext comparison) {
        if (comparison.IN() == null) {
            return comparison.operator().getText() + " " + source(comparison.term());
        }
        List<CqlParser.TermContext> alternatives =
                comparison.terms() == null ? List.of() : comparison.terms().term();
        return alternatives.stream().map(ViewReader::source).collect(Collectors.joining(", ", "IN (", ")"));
    }

    private static String source(ParserRuleContext term) {
        return term.getStart()
                .getInputStream()
                .getText(Interval.of(
                        term.getStart().getStartIndex(), term.getStop().getStopIndex()));
    }
}
