package dev.ringfort.cql.syntax;

import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.grammar.CqlParser;
import dev.ringfort.cql.syntax.Modification.Assignment;
import dev.ringfort.cql.syntax.Modification.Using;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads writes and batches of them, with their terms in the order of the text. */
final class ModificationReader {
    private static final String CONDITIONS = "conditional writes (IF)";

    private final TermReader terms;
    private final RelationReader relations;

    ModificationReader(TermReader terms) {
        this.terms = terms;
        this.relations = new RelationReader(terms);
    }

    Modification.Batch batch(CqlParser.BatchContext batch) {
        Unsupported.ifPresent(batch.COUNTER(), "counters (BEGIN COUNTER BATCH)");
        return new Modification.Batch(
                using(batch.using()),
                batch.modification().stream().map(this::modification).toList());
    }

    Modification modification(CqlParser.ModificationContext modification) {
        if (modification.insert() != null) {
            return insert(modification.insert());
        }
        return modification.update() != null ? update(modification.update()) : delete(modification.delete());
    }

    private Modification.Insert insert(CqlParser.InsertContext insert) {
        Unsupported.ifPresent(insert.JSON(), "INSERT JSON");
        Unsupported.ifPresent(insert.IF(), CONDITIONS);
        List<String> columns = Names.of(insert.names());
        List<Term> values = terms.values(insert.terms());
        if (columns.size() != values.size()) {
            throw new CqlException.Invalid(
                    "The INSERT names %d columns but gives %d values.".formatted(columns.size(), values.size()));
        }
        return new Modification.Insert(
                Names.table(insert.tableName()),
                IntStream.range(0, columns.size())
                        .mapToObj(i -> new Assignment(columns.get(i), values.get(i)))
                        .toList(),
                using(insert.using()));
    }

    private Modification.Update update(CqlParser.UpdateContext update) {
        Unsupported.ifPresent(update.conditions(), CONDITIONS);
        Using using = using(update.using());
        Map<String, Assignment> assignments = new LinkedHashMap<>();
        for (CqlParser.AssignmentContext assignment : update.assignment()) {
            Unsupported.ifPresent(assignment.part(), "setting an element or a field");
            if (!assignment.sign.getText().equals("=")) {
                throw Unsupported.feature("counters or adding to collections (" + assignment.sign.getText() + ")");
            }
            String column = Names.of(assignment.name());
            if (assignments.put(column, new Assignment(column, terms.value(assignment.term()))) != null) {
                throw SyntaxErrors.at(assignment.getStart(), "the column " + column + " is set twice.");
            }
        }
        return new Modification.Update(
                Names.table(update.tableName()),
                using,
                List.copyOf(assignments.values()),
                relations.where(update.where()));
    }

    private Modification.Delete delete(CqlParser.DeleteContext delete) {
        Unsupported.ifPresent(delete.conditions(), CONDITIONS);
        delete.deleted().forEach(deleted -> Unsupported.ifPresent(deleted.part(), "deleting an element or a field"));
        return new Modification.Delete(
                delete.deleted().stream()
                        .map(deleted -> Names.of(deleted.name()))
                        .distinct()
                        .toList(),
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
