package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.literal.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The overloads of CAST: between numbers, between moments, and from most types to text. */
final class Casts {
    private static final List<Scalar> WITH_TEXT = Stream.concat(
                    Numeric.TYPES.stream(),
                    Stream.of(
                            Scalar.BOOLEAN,
                            Scalar.INET,
                            Scalar.UUID,
                            Scalar.TIMEUUID,
                            Scalar.TIMESTAMP,
                            Scalar.DATE,
                            Scalar.TIME))
            .toList();

    private Casts() {}

    static List<Builtin> to(Scalar type) {
        return switch (type) {
            case TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, VARINT, DECIMAL ->
                Numeric.TYPES.stream()
                        .filter(from -> from != type)
                        .map(from -> Builtin.unary(from, type, value -> Numeric.write(type, Numeric.read(from, value))))
                        .toList();
            case ASCII, TEXT -> toText(type);
            case TIMESTAMP -> TimeFunctions.converting(type, Scalar.TIMEUUID, Scalar.DATE);
            case DATE -> TimeFunctions.converting(type, Scalar.TIMEUUID, Scalar.TIMESTAMP);
            case BLOB, BOOLEAN, COUNTER, DURATION, INET, TIME, TIMEUUID, UUID ->
                throw new CqlException.Invalid(
                        "Nothing can be cast to " + type.cql() + ". CAST gives numbers, text, dates and timestamps.");
        };
    }

    private static List<Builtin> toText(Scalar type) {
        List<Builtin> casts = new ArrayList<>();
        for (Scalar from : WITH_TEXT) {
            casts.add(Builtin.unary(from, type, value -> Bytes.utf8(Texts.of(from, value))));
        }
        if (type == Scalar.TEXT) {
            casts.add(new Builtin(List.of(Scalar.ASCII), type, (arguments, _) -> arguments.getFirst()));
        }
        return casts;
    }
}
