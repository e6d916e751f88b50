package dev.ringfort.cql.syntax;

import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.grammar.CqlParser;
import dev.ringfort.cql.syntax.Modification.Using;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads writes and batches of them, with their terms in the order of the text. */
final class ModificationReader {
    private final TermReader terms;
    private final RelationReader relations;
    private final ChangeReader changes;
    private final PreconditionReader preconditions;

    ModificationReader(TermReader terms) {
        this.terms = terms;
        this.relations = new RelationReader(terms);
        this.changes = new ChangeReader(terms);
        this.preconditions = new PreconditionReader(terms);
    }

    Modification.Batch batch(CqlParser.BatchContext batch) {

        return new Modification.Batch(
                batch.COUNTER() != null
                        ? Batch.Kind.COUNTER
                        : batch.UNLOGGED() == null ? Batch.Kind.LOGGED : Batch.Kind.UNLOGGED,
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
                Names.table(insert.tableName()),
                json,
                insert.UNSET() != null,
                using(insert.using()),
                insert.IF() == null ? null : new Precondition.Absent());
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
                using(insert.using()),
                insert.IF() == null ? null : new Precondition.Absent());
    }

    private Modification.Update update(CqlParser.UpdateContext update) {

        return new Modification.Update(
                Names.table(update.tableName()),
                using(update.using()),
                changes.assignments(update.assignment()),
                relations.where(update.where()),
                preconditions.read(update.conditions()));
    }

    private Modification.Delete delete(CqlParser.DeleteContext delete) {

        if (delete.using() != null
                && delete.using().attribute().stream().anyMatch(attribute -> attribute.TTL() != null)) {
            throw SyntaxErrors.at(delete.using().getStart(), "a DELETE cannot have a TTL.");
        }
        return new Modification.Delete(
                delete.deleted().stream().map(changes::deletion).toList(),
                Names.table(delete.tableName()),
                using(delete.using()),
                relations.where(delete.where()),
                preconditions.read(delete.conditions()));
    }

    private Using using(CqlParser.@Nullable UsingContext using) {
        if (using == null) {
            return Using.NOTHING;
        }
        Map<Integer, Term> given = new HashMap<>();
        for (CqlParser.AttributeContext attribute : using.attribute()) {
            Term value =
                    attribute.term() != null ? terms.value(attribute.term()) : terms.quantity(attribute.quantity());
            if (given.put(attribute.getStart().getType(), value) != null) {
                throw SyntaxErrors.at(attribute.getStart(), attribute.getStart().getText() + " is given twice.");
            }
        }
        return new Using(given.get(CqlParser.TTL), given.get(CqlParser.TIMESTAMP), given.get(CqlParser.IDEMPOTENCY));
    }
}
