package dev.ringfort.cql.definition;

import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.plan.Catalog;
import java.util.regex.Pattern;

/** The rules for the names of new keyspaces and tables. */
public final class SchemaNames {
    private static final Pattern PLAIN = Pattern.compile("\\w+");

    private SchemaNames() {}

    /** Throws a {@link CqlException} unless a new keyspace may have this name. */
    public static void requireKeyspaceName(String name) {
        if (!isPlain(name, Limits.KEYSPACE_NAME_LENGTH)) {
            throw new CqlException.Invalid(badName("keyspace", name, Limits.KEYSPACE_NAME_LENGTH));
        }
        if (Catalog.isReserved(name)) {
            throw new CqlException.Invalid(
                    "The keyspace name " + name + " is reserved for the database. Choose another.");
        }
    }

    static void requireTableName(String name) {
        if (!isPlain(name, Limits.TABLE_NAME_LENGTH)) {
            throw new CqlException.Config(badName("table", name, Limits.TABLE_NAME_LENGTH));
        }
    }

    static void requireIndexName(String name) {
        if (!isPlain(name, Limits.TABLE_NAME_LENGTH)) {
            throw new CqlException.Config(badName("new index", name, Limits.TABLE_NAME_LENGTH));
        }
    }

    private static boolean isPlain(String name, int longest) {
        return name.length() <= longest && PLAIN.matcher(name).matches();
    }

    private static String badName(String what, String name, int longest) {
        return "\"%s\" cannot name a %s: use up to %d letters, digits and underscores.".formatted(name, what, longest);
    }
}
