package dev.ringfort.cql.json;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns values into JSON and back.  */
public final class Json {
    private static final Pattern PLAIN_NAME = Pattern.compile("[^\\p{Lu}]*");

    private Json() {}

    public static String text(Type type, @Nullable Bytes value) {
        var out = new StringBuilder();
        write(type, value, out);
        return out.toString();
    }

    public static void write(Type type, @Nullable Bytes value, StringBuilder out) {
        new JsonWriter(out).value(type, value);
    }

    /** The key for a column or field, as a JSON string. A name with capitals gets quotes of its own. */
    public static String key(String name) {
        var out = new StringBuilder();
        new JsonWriter(out).string(PLAIN_NAME.matcher(name).matches() ? name : '"' + name + '"');
        return out.toString();
    }

    /** The value that the text stands for; null for {@code null}. Throws a {@link MalformedException} if there is none. */
    public static @Nullable Bytes value(String text, Type type) {
        return JsonReader.value(text, type);
    }

    /**
     * The members of an object, by the names of their columns. A member that is {@code null} is there, with null.
     *
     * @param columns gives the type of the column with a name, or null if there is none
     */
    public static Map<String, @Nullable Bytes> members(String text, Function<String, @Nullable Type> columns) {
        try {
            return JsonReader.members(text, columns);
        } catch (MalformedException wrong) {
            throw new CqlException.Invalid("The JSON is not a valid row: " + wrong.getMessage() + ".");
        }
    }
}
