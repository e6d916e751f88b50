package dev.ringfort.core.type;

import java.util.Set;
import java.util.regex.Pattern;

/** Names as they must be written in CQL to be read back the same. */
public final class Identifiers {
    private static final Pattern PLAIN = Pattern.compile("[a-z][a-z0-9_]*");

    private static final Set<String> RESERVED = Set.of("""
            add allow alter and apply asc authorize batch begin by columnfamily create delete desc describe drop entries \
            execute false from full grant if in index infinity insert into is keyspace limit materialized modify nan \
            norecursive not null of on or order primary rename revoke schema select set table to token true truncate \
            unlogged update use using view where with""".split(" "));

    private Identifiers() {}

    /** In double quotes if it needs them. */
    public static String cql(String name) {
        return PLAIN.matcher(name).matches() && !RESERVED.contains(name)
                ? name
                : '"' + name.replace("\"", "\"\"") + '"';
    }
}
