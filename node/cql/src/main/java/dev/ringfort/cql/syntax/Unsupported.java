package dev.ringfort.cql.syntax;

import dev.ringfort.cql.api.CqlException;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/** Refuses, by name, what is CQL but is not served. */
public final class Unsupported {
    private Unsupported() {}

    public static CqlException feature(String name) {
        return new CqlException.Invalid("Ringfort does not support " + name + ".");
    }

    static void ifPresent(@Nullable Object clause, String feature) {
        if (clause != null) {
            throw feature(feature);
        }
    }

    /** Knows the statements that have no grammar here by their first words. */
    static void refuseStatement(List<Token> tokens) {
        String verb = word(tokens, 0);
        String object = word(tokens, 1);
        String refused = switch (verb) {
            case "CREATE", "ALTER", "DROP", "ADD" -> {
                String feature = featureOf(object);
                yield feature == null ? null : feature + " (" + verb + " " + object + " ...)";
            }
            default -> null;
        };
        if (refused != null) {
            throw feature(refused);
        }
    }

    private static @Nullable String featureOf(String object) {
        return switch (object) {
            case "FUNCTION", "AGGREGATE", "OR" -> "user-defined functions and aggregates";
            case "TRIGGER" -> "triggers";
            case "IDENTITY" -> "logins by certificate";
            default -> null;
        };
    }

    private static String word(List<Token> tokens, int index) {
        return index < tokens.size() ? tokens.get(index).getText().toUpperCase(Locale.ROOT) : "";
    }
}
