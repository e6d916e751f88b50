package dev.ringfort.cql.syntax;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import java.util.List;

/** User types that each hold the one before twice would otherwise double in size with every statement. */
public final class TypeBounds {
    private TypeBounds() {}

    /** Refuses types that together are past the limits. It stops there, however large they would be. */
    public static void require(String whole, List<Type> types) {
        count(whole, types, 0, 0);
    }

    @CanIgnoreReturnValue
    private static int count(String whole, List<Type> types, int depth, int before) {
        int total = before;
        for (Type type : types) {
            if (depth > Limits.NESTING || total >= Limits.TYPE_PARTS) {
                throw new CqlException.Invalid(
                        "%s would be too large: with its user types written out, it may nest %d deep and have %d parts at most."
                                .formatted(whole, Limits.NESTING, Limits.TYPE_PARTS));
            }
            total = count(whole, type.parts(), depth + 1, total + 1);
        }
        return total;
    }
}
