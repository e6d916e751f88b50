package dev.ringfort.cql.plan;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.type.Validity;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The bind markers of a statement, in the order of its text. */
public record Markers(List<ColumnSpec> specs) {
    /** Puts the values in the order of the markers, and refuses any that is not of its marker's type. */
    public Values bind(Values given) {
        List<String> names = given.names();
        Values values = names == null ? given : inOrder(given, names);
        if (values.size() != specs.size()) {
            throw new CqlException.Invalid("The statement has %d bind markers, but %d values were given."
                    .formatted(specs.size(), values.size()));
        }
        return normalized(values);
    }

    /** The same object, unless a set or map in it has to be put in order. */
    @SuppressWarnings("ReferenceEquality") // Identity says that a value did not change, without comparing it.
    private Values normalized(Values values) {
        @Nullable Bytes[] changed = null;
        for (int i = 0; i < values.size(); i++) {
            Bytes value = values.get(i);
            Bytes normal = value == null || Values.isUnset(value) ? value : normalized(specs.get(i), value);
            if (normal != value) {
                changed = changed != null ? changed : copyOf(values);
                changed[i] = normal;
            }
        }
        return changed == null ? values : new Values(changed, null);
    }

    private static @Nullable Bytes[] copyOf(Values values) {
        @Nullable Bytes[] copy = new Bytes[values.size()];
        for (int i = 0; i < copy.length; i++) {
            copy[i] = values.get(i);
        }
        return copy;
    }

    private static Bytes normalized(ColumnSpec marker, Bytes value) {
        try {
            return Validity.normalized(marker.type(), value);
        } catch (MalformedException wrong) {
            throw new CqlException.Invalid("The value bound for %s is not a valid %s: %s."
                    .formatted(marker.name(), marker.type().cql(), wrong.getMessage()));
        }
    }

    private Values inOrder(Values given, List<String> names) {
        Map<String, Integer> places = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            places.put(names.get(i), i);
        }
        @Nullable Bytes[] ordered = new Bytes[specs.size()];
        for (int i = 0; i < ordered.length; i++) {
            Integer place = places.get(specs.get(i).name());
            if (place == null) {
                throw new CqlException.Invalid(
                        "No value was given for the bind marker " + specs.get(i).name() + ".");
            }
            ordered[i] = given.get(place);
        }
        return new Values(ordered, null);
    }
}
