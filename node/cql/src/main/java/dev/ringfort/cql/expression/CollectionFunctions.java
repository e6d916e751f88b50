package dev.ringfort.cql.expression;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions of a collection, made for the type of their argument. */
final class CollectionFunctions {
    private CollectionFunctions() {}

    static Builtin of(String name, Type type) {
        return switch (name) {
            case "map_keys" -> side(map(name, type), new Type.SetOf(type.part(0), true), 0);
            case "map_values" -> side(map(name, type), new Type.ListOf(type.part(1), false), 1);
            case "collection_count" -> {
                require(type instanceof Type.MapOf || isListOrSet(type), name, "a collection", type);
                yield Builtin.unary(type, Scalar.INT, collection -> collection.slice(0, Integer.BYTES));
            }
            case "collection_min", "collection_max" -> {
                require(isListOrSet(type), name, "a list or a set", type);
                Comparator<Bytes> order = SortKey.order(type.part(0));
                Comparator<Bytes> best = name.equals("collection_min") ? order : order.reversed();
                yield Builtin.unary(
                        type,
                        type.part(0),
                        collection -> elements(type, collection).min(best).orElse(null));
            }
            default -> {
                require(
                        isListOrSet(type) && Numeric.TYPES.stream().anyMatch(type.part(0)::equals),
                        name,
                        "a list or a set of numbers",
                        type);
                yield Builtin.unary(
                        type, type.part(0), collection -> total(type, collection, name.equals("collection_avg")));
            }
        };
    }

    private static Type map(String name, Type type) {
        require(type instanceof Type.MapOf, name, "a map", type);
        return type;
    }

    private static Builtin side(Type map, Type result, int first) {
        return Builtin.unary(map, result, value -> {
            List<Bytes> parts = Parts.elements(value, 2);
            return Parts.ofElements(IntStream.range(0, parts.size() / 2)
                    .mapToObj(i -> parts.get(2 * i + first))
                    .toList());
        });
    }

    private static @Nullable Bytes total(Type type, Bytes collection, boolean mean) {
        Accumulator total =
                requireNonNull(Total.of((Scalar) type.part(0), mean)).get();
        elements(type, collection).forEach(total::add);
        return total.result();
    }

    private static Stream<Bytes> elements(Type type, Bytes collection) {
        return Parts.split(type, collection).stream().flatMap(Stream::<Bytes>ofNullable);
    }

    private static boolean isListOrSet(Type type) {
        return type instanceof Type.ListOf || type instanceof Type.SetOf;
    }

    private static void require(boolean holds, String name, String what, Type type) {
        if (!holds) {
            throw new CqlException.Invalid("%s takes %s, not a value of type %s.".formatted(name, what, type.cql()));
        }
    }
}
