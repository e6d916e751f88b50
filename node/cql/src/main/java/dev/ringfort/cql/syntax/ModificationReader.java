package dev.ringfort.cql.syntax;

import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.grammar.CqlParser;
import dev.ringfort.cql.syntax.Modification.Using;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads writes and batches of them, with their terms in the order of the text. */
final class ModificationReader {
    private static final String CONDITIONS = "conditional writes (IF)";

    private final TermReader terms;
    private final RelationReader relations;
    private final ChangeReader changes;

    ModificationReader(TermReader terms) {
        this.terms = terms;
        this.relations = new RelationReader(terms);
        this.changes = new ChangeReader(terms);
    }

    Modification.Batch batch(CqlParser.BatchContext batch) {
        Unsupported.ifPresent(batch.COUNTER(), "counters (BEGIN COUNTER BATCH)");
        return new Modification.Batch(
                batch.UNLOGGED() == null ? Batch.Kind.LOGGED : Batch.Kind.UNLOGGED,
                using(batch.using()),
                batch.modification().stream().map(this::modification).toList());
    }

    Modification modification(CqlParser.ModificationContext modification) {
        if (modification.insert() != null) {
            return insert(modification.insert());
        }
        return modification.update() != null ? update(modification.update()) : delete(modification.delete());
    }

    private Modification insert(CqlParser.InsertContext insert) {
        Unsupported.ifPresent(insert.IF(), CONDITIONS);
        return insert.JSON() != null ? insertJson(insert) : insertValues(insert);
    }

    private Modification.InsertJson insertJson(CqlParser.InsertContext insert) {
        Term json = terms.value(insert.term());
        boolean isText = json instanceof Term.Constant constant && constant.kind() == Term.Constant.Kind.STRING;
        if (!isText && !(json instanceof Term.Marker)) {
            throw SyntaxErrors.at(
                    insert.term().getStart(), "expected the JSON object in single quotes, or a bind marker.");
        }
        return new Modification.InsertJson(
                Names.table(insert.tableName()), json, insert.UNSET() != null, using(insert.using()));
    }

    private Modification.Insert insertValues(CqlParser.InsertContext insert) {
        List<String> columns = Names.of(insert.names());
        List<Term> values = terms.values(insert.terms());
        if (columns.size() != values.size()) {
            throw new CqlException.Invalid(
                    "The INSERT names %d columns but gives %d values.".formatted(columns.size(), values.size()));
        }
        return new Modification.Insert(
                Names.table(insert.tableName()),
                IntStream.range(0, columns.size())
                        .mapToObj(i -> new Change.Assign(columns.get(i), values.get(i)))
                        .toList(),
                using(insert.using()));
    }

    private Modification.Update update(CqlParser.UpdateContext update) {
        Unsupported.ifPresent(update.conditions(), CONDITIONS);
        return new Modification.Update(
                Names.table(update.tableName()),
                using(update.using()),
                changes.assignments(update.assignment()),
                relations.where(update.where()));
    }

    private Modification.Delete delete(CqlParser.DeleteContext delete) {
        Unsupported.ifPresent(delete.conditions(), CONDITIONS);
        return new Modification.Delete(
                delete.deleted().stream().map(changes::deletion).toList(),
                Names.table(delete.tableName()),
                new Using(null, terms.optionalQuantity(delete.quantity())),
                relations.where(delete.where()));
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
