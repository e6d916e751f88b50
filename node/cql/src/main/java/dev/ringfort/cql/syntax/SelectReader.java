package dev.ringfort.cql.syntax;

import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.grammar.CqlParser;
import java.util.List;

/** Reads a SELECT, with its terms in the order of the text. */
final class SelectReader {
    private final TermReader terms;
    private final RelationReader relations;

    SelectReader(TermReader terms) {
        this.terms = terms;
        this.relations = new RelationReader(terms);
    }

    Select select(CqlParser.SelectContext select) {
        return new Select(
                select.JSON() != null,
                select.DISTINCT() != null,
                select.selector().stream().map(this::selector).toList(),
                Names.table(select.tableName()),
                select.where() == null ? List.of() : relations.where(select.where()),
                select.terms() == null
                        ? List.of()
                        : select.terms().term().stream().map(terms::selector).toList(),
                select.ordering().stream().map(SelectReader::ordering).toList(),
                terms.optionalQuantity(select.perPartition),
                terms.optionalQuantity(select.limit),
                select.ALLOW() != null,
                select.STRING() == null
                        ? null
                        : QueryConsistency.ofRequest(
                                TermReader.unquote(select.STRING().getText()), CqlException.Invalid::new));
    }

    private Select.Selector selector(CqlParser.SelectorContext selector) {
        return new Select.Selector(
                terms.selector(selector.term()), selector.name() == null ? null : Names.of(selector.name()));
    }

    private static Statement.Ordering ordering(CqlParser.OrderingContext ordering) {
        Unsupported.ifPresent(ordering.ANN(), "vector search (ANN OF)");
        return new Statement.Ordering(Names.of(ordering.name()), ordering.DESC() != null);
    }
}
