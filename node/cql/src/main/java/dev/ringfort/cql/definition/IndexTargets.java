package dev.ringfort.cql.definition;

import dev.ringfort.core.index.Folding;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Index;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.type.Identifiers;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.syntax.Unsupported;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules for what of a column an index may list. */
final class IndexTargets {
    private IndexTargets() {}

    /** @param given null for a bare column */
    static Index.Aspect aspect(Table table, Column column, Index.@Nullable Aspect given) {
        Type type = column.type();
        String name = Identifiers.cql(column.name());
        refuseIf(table.hasCounters(), "A table of counters cannot have an index.");
        refuseIf(type.holdsDuration(), "Durations have no order, so " + name + " cannot have an index.");
        refuseIf(
                table.partitionKey().equals(List.of(column)),
                name + " is the whole partition key, which needs no index.");
        refuseIf(
                type instanceof Type.UserDefined && type.isMultiCell(),
                "The user type of " + name + " must be frozen to have an index.");
        if (type instanceof Type.VectorOf) {
            throw Unsupported.feature("vector search, and so no index on a vector");
        }
        if (!(type instanceof Type.ListOf || type instanceof Type.SetOf || type instanceof Type.MapOf)) {
            refuseIf(given != null, "%s is no collection, so its index is on (%s) alone.".formatted(name, name));
            return Index.Aspect.VALUE;
        }
        if (!type.isMultiCell()) {
            refuseIf(
                    given != Index.Aspect.FULL,
                    "%s is frozen, so only its whole value can have an index. Write FULL(%s).".formatted(name, name));
            return Index.Aspect.FULL;
        }
        refuseIf(given == Index.Aspect.FULL, "FULL is for frozen collections. Write VALUES(%s).".formatted(name));
        refuseIf(
                (given == Index.Aspect.KEYS || given == Index.Aspect.ENTRIES) && !(type instanceof Type.MapOf),
                "Only a map has keys and entries. Write VALUES(%s).".formatted(name));
        return given == null ? Index.Aspect.VALUES : given;
    }

    static void requireFoldable(Column column, Index index) {
        Type listed = switch (index.aspect()) {
            case VALUE, FULL, ENTRIES -> column.type();
            case KEYS -> column.type().part(0);
            case VALUES -> column.type().part(1);
        };
        boolean folds = !Folding.of(index).isNone();
        refuseIf(
                folds && listed != Scalar.TEXT && listed != Scalar.ASCII,
                "These options are for an index of text, not of " + listed.cql() + ".");
        refuseIf(
                folds && column.isPrimaryKey(),
                "These options cannot apply to a column of the primary key, which is always compared exactly.");
    }

    private static void refuseIf(boolean wrong, String rule) {
        if (wrong) {
            throw new CqlException.Invalid(rule);
        }
    }
}
