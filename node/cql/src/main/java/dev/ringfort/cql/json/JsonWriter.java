package dev.ringfort.cql.json;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.literal.Texts;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Appends valid values as JSON, with a space after each comma and colon as Cassandra does. */
record JsonWriter(StringBuilder out) {
    /** A key that is a map is quoted again at each level, which doubles its backslashes. */
    private static final int LONGEST_KEY = 1 << 20;

    void value(Type type, @Nullable Bytes value) {
        if (value == null) {
            out.append("null");
        } else if (type instanceof Scalar scalar) {
            scalar(scalar, value);
        } else {
            parts(type, type.fieldCount() > 0 ? Parts.fields(value, type.fieldCount()) : Parts.split(type, value));
        }
        requireAtMost(Limits.ANSWER_BYTES);
    }

    void string(CharSequence text) {
        JsonStringEncoder.getInstance().quoteAsString(text, out.append('"'));
        out.append('"');
    }

    private void scalar(Scalar type, Bytes value) {
        String text = Texts.of(type, value);
        switch (type) {
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, COUNTER, VARINT, DECIMAL, FLOAT, DOUBLE ->
                out.append(
                        switch (text) {
                            case "" -> "\"\"";
                            case "NaN", "Infinity", "-Infinity" -> "null";
                            default -> text;
                        });
            case TIMESTAMP -> string(text.replace('T', ' '));
            case ASCII, TEXT, BLOB, INET, UUID, TIMEUUID, DATE, TIME, DURATION -> string(text);
        }
    }

    private void parts(Type type, List<? extends @Nullable Bytes> parts) {
        boolean object = type instanceof Type.MapOf || type instanceof Type.UserDefined;
        out.append(object ? '{' : '[');
        int step = type instanceof Type.MapOf ? 2 : 1;
        for (int i = step - 1; i < parts.size(); i += step) {
            out.append(i < step ? "" : ", ");
            if (type instanceof Type.UserDefined user) {
                out.append(Json.key(user.fields().get(i).name())).append(": ");
            } else if (type instanceof Type.MapOf map) {
                key(map.key(), parts.get(i - 1));
            }
            value(type.part(i), parts.get(i));
        }
        out.append(object ? '}' : ']');
    }

    /** JSON's keys are strings, so any other key is its own JSON inside one. */
    private void key(Type type, @Nullable Bytes key) {
        var own = new JsonWriter(new StringBuilder());
        own.value(type, key);
        if (own.out.charAt(0) == '"') {
            out.append(own.out);
        } else {
            own.requireAtMost(LONGEST_KEY);
            string(own.out);
        }
        out.append(": ");
    }

    private void requireAtMost(int length) {
        if (out.length() > length) {
            throw new CqlException.Invalid(
                    "The JSON would be longer than the limit of " + length + " characters. Select the value as it is.");
        }
    }
}
