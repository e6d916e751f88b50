package dev.ringfort.cql.api;

import dev.ringfort.core.bytes.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values that a request binds to a statement's markers. Each is bytes, null or {@link #UNSET}. Immutable. */
public final class Values {
    public static final Values NONE = new Values(new Bytes[0], null);

    /** Stands, by its identity, for a value that the client left unset. */
    public static final Bytes UNSET = Bytes.wrap(new byte[0]);

    private final @Nullable Bytes[] values;
    private final @Nullable List<String> names;

    /**
     * Takes the array without copying it.
     *
     * @param names one for each value, or null if the values come in the order of the markers
     */
    public Values(@Nullable Bytes[] values, @Nullable List<String> names) {
        this.values = values;
        this.names = names;
    }

    public static Values of(@Nullable Bytes... values) {
        return new Values(values, null);
    }

    @SuppressWarnings("ReferenceEquality") // UNSET equals every empty value; only its identity tells it apart.
    public static boolean isUnset(@Nullable Bytes value) {
        return value == UNSET;
    }

    public int size() {
        return values.length;
    }

    public @Nullable Bytes get(int index) {
        return values[index];
    }

    public @Nullable List<String> names() {
        return names;
    }
}
