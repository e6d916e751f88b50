package dev.ringfort.cql.write;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.layout.Elements;
import dev.ringfort.cql.layout.ListRun;
import dev.ringfort.cql.plan.Execution;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing that a statement does to a counter, or to a collection or user type that is not frozen. An unset operand does nothing. */
sealed interface Operation {
    void apply(ElementEdits edits, Execution execution);

    /** It needs the list's present elements. */
    sealed interface Reading extends Operation {}

    record Erase() implements Operation {
        @Override
        public void apply(ElementEdits edits, Execution execution) {
            edits.erase();
        }
    }

    record Count(Expression amount, boolean subtracts) implements Operation {
        @Override
        public void apply(ElementEdits edits, Execution execution) {
            if (Values.isUnset(amount.value(execution))) {
                return;
            }
            long given = amount.number(execution, edits.column().name(), 0);
            if (subtracts && given == Long.MIN_VALUE) {
                throw new CqlException.Invalid(
                        given + " cannot be subtracted from a counter, since its negation is no bigint.");
            }
            edits.count(subtracts ? -given : given);
        }
    }

    record Replace(Expression value) implements Operation {
        @Override
        public void apply(ElementEdits edits, Execution execution) {
            Bytes whole = value.value(execution);
            if (Values.isUnset(whole)) {
                return;
            }
            edits.eraseOlder();
            if (whole == null) {
                return;
            }
            switch (edits.column().type()) {
                case Type.ListOf _ -> edits.fill(whole);
                case Type.UserDefined _ -> putFields(Parts.fields(whole), edits);
                default -> putEntries(whole, edits);
            }
        }

        private static void putFields(List<@Nullable Bytes> fields, ElementEdits edits) {
            for (int i = 0; i < fields.size(); i++) {
                Bytes field = fields.get(i);
                if (field != null) {
                    edits.write(Elements.fieldPath(i), field);
                }
            }
        }
    }

    record Extend(ListRun.End end, Expression list) implements Operation {
        @Override
        public void apply(ElementEdits edits, Execution execution) {
            Bytes elements = operand(list, execution);
            if (elements != null) {
                edits.extend(end, elements, execution.context());
            }
        }
    }

    /** Adds a set to a set, or a map to a map. */
    record PutAll(Expression collection) implements Operation {
        @Override
        public void apply(ElementEdits edits, Execution execution) {
            Bytes entries = operand(collection, execution);
            if (entries != null) {
                putEntries(entries, edits);
            }
        }
    }

    /** Takes a set of keys from a set or a map. */
    record RemoveKeys(Expression set) implements Operation {
        @Override
        public void apply(ElementEdits edits, Execution execution) {
            Bytes keys = operand(set, execution);
            if (keys != null) {
                Parts.elements(keys, 1).forEach(key -> edits.put(key, null));
            }
        }
    }

    /** Sets a map's entry, or with null deletes a map's entry or a set's element. */
    record Put(Expression key, Expression value) implements Operation {
        @Override
        public void apply(ElementEdits edits, Execution execution) {
            Bytes named = key.required(execution, "the key in " + edits.column().name() + "[...]");
            Bytes given = value.value(execution);
            if (!Values.isUnset(given)) {
                edits.put(named, given);
            }
        }
    }

    record SetField(Bytes path, Expression value) implements Operation {
        @Override
        public void apply(ElementEdits edits, Execution execution) {
            Bytes given = value.value(execution);
            if (!Values.isUnset(given)) {
                edits.write(path, given);
            }
        }
    }

    record SetAt(Expression index, Expression value) implements Reading {
        @Override
        public void apply(ElementEdits edits, Execution execution) {
            int place = placeIn(edits, index.value(execution));
            Bytes given = value.value(execution);
            if (!Values.isUnset(given)) {
                edits.setAt(place, given);
            }
        }
    }

    record DeleteAt(Expression index) implements Reading {
        @Override
        public void apply(ElementEdits edits, Execution execution) {
            Bytes given = index.value(execution);
            if (!Values.isUnset(given)) {
                edits.setAt(placeIn(edits, given), null);
            }
        }
    }

    /** Takes every occurrence of some values from a list. */
    record RemoveValues(Expression list) implements Reading {
        @Override
        public void apply(ElementEdits edits, Execution execution) {
            Bytes values = operand(list, execution);
            if (values != null) {
                edits.removeValues(new HashSet<>(Parts.elements(values, 1)));
            }
        }
    }

    /** Null if there is nothing to add or remove. */
    private static @Nullable Bytes operand(Expression collection, Execution execution) {
        Bytes value = collection.value(execution);
        return Values.isUnset(value) ? null : value;
    }

    private static void putEntries(Bytes setOrMap, ElementEdits edits) {
        int step = edits.column().type() instanceof Type.MapOf ? 2 : 1;
        List<Bytes> parts = Parts.elements(setOrMap, step);
        for (int i = 0; i < parts.size(); i += step) {
            edits.put(parts.get(i), step == 2 ? parts.get(i + 1) : Bytes.EMPTY);
        }
    }

    private static int placeIn(ElementEdits edits, @Nullable Bytes index) {
        String list = edits.column().name();
        if (index == null || index.isEmpty()) {
            throw new CqlException.Invalid("The index in " + list + "[...] cannot be null, empty or an unset value.");
        }
        long place = Numbers.read(index);
        int size = edits.listSize();
        if (place < 0 || place >= size) {
            throw new CqlException.Invalid(
                    "The list %s has %d elements, so it has no index %d. Indexes start at 0; to append, write %s = %s + [...]."
                            .formatted(list, size, place, list, list));
        }
        return (int) place;
    }
}
