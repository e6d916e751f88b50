package dev.ringfort.cql.describe;

import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.ColumnSpec;
import java.util.List;
import java.util.stream.Stream;

/** The columns of a description, which belong to no table. */
final class Columns {
    private Columns() {}

    static List<ColumnSpec> text(String... names) {
        return Stream.of(names).map(name -> of(name, Scalar.TEXT)).toList();
    }

    static ColumnSpec of(String name, Type type) {
        return new ColumnSpec("system", "describe", name, type);
    }
}
