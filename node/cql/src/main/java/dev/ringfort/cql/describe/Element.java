package dev.ringfort.cql.describe;

import dev.ringfort.core.type.Identifiers;
import dev.ringfort.cql.syntax.Describe;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * One row of a description.
 *
 * @param statement gives the CQL that creates it; asked only for the rows of the page being sent
 */
record Element(String keyspace, Describe.Kind kind, String name, Supplier<String> statement) {
    /** The first columns of its row. */
    List<String> identity() {
        return List.of(Identifiers.cql(keyspace), kind.name().toLowerCase(Locale.ROOT), Identifiers.cql(name));
    }
}
