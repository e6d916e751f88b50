package dev.ringfort.cql.expression;

import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import java.util.UUID;
import java.util.stream.IntStream;

/** How well something serves as a value of a type, from the worst to the best. */
enum Fit {
    NONE,
    /** It can be read as a value of the type. */
    LOOSE,
    EXACT;

    /** Of a value of one type, as it is, for another. Freezing makes no difference. */
    static Fit of(Type actual, Type wanted) {
        if (wanted instanceof Scalar scalar) {
            return actual == scalar ? EXACT : canStandFor(actual, scalar) ? LOOSE : NONE;
        }
        return switch (actual) {
            case Type.ListOf list when wanted instanceof Type.ListOf other -> of(list.element(), other.element());
            case Type.SetOf set when wanted instanceof Type.SetOf other -> same(set.element(), other.element());
            case Type.MapOf map
            when wanted instanceof Type.MapOf other ->
                same(map.key(), other.key()).and(of(map.value(), other.value()));
            case Type.VectorOf vector
            when wanted instanceof Type.VectorOf other && vector.dimensions() == other.dimensions() ->
                same(vector.element(), other.element());
            case Type.TupleOf tuple
            when wanted instanceof Type.TupleOf && tuple.fieldCount() <= wanted.fieldCount() ->
                IntStream.range(0, tuple.fieldCount())
                        .mapToObj(i -> of(tuple.part(i), wanted.part(i)))
                        .reduce(tuple.fieldCount() == wanted.fieldCount() ? EXACT : LOOSE, Fit::and);
            case Type.UserDefined user when user.freeze().equals(wanted.freeze()) -> EXACT;
            default -> NONE;
        };
    }

    /** The worse of the two. */
    Fit and(Fit other) {
        return compareTo(other) <= 0 ? this : other;
    }

    /** For parts whose type also decides their order or their layout. */
    private static Fit same(Type actual, Type wanted) {
        Fit fit = of(actual, wanted);
        return fit == EXACT || wanted == Scalar.TEXT ? fit : NONE;
    }

    private static boolean canStandFor(Type actual, Scalar wanted) {
        return switch (wanted) {
            case BLOB -> true;
            case TEXT -> actual == Scalar.ASCII;
            case UUID -> actual == Scalar.TIMEUUID;
            case BIGINT -> actual == Scalar.TIMESTAMP;
            case TIMESTAMP -> actual == Scalar.BIGINT;
            case VARINT -> actual == Scalar.INT || actual == Scalar.BIGINT || actual == Scalar.TIMESTAMP;
            default -> false;
        };
    }
}
