package dev.ringfort.cql.engine;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.core.type.Uuids;
import dev.ringfort.cql.api.Values;
import java.util.List;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** Makes values to bind: mostly of the marker's type and at its edges, and now and then null, unset, empty or damaged. */
record RandomValues(RandomGenerator random, Damage damage) {
    private static final long[] EDGES = {
        0, 1, 1, 2, -1, Long.MAX_VALUE, Long.MIN_VALUE, Integer.MAX_VALUE, Integer.MIN_VALUE
    };
    private static final List<String> TEXTS =
            List.of("a", "b", "1", "\0", "[1]", "{\"k\": 1, \"j\": \"a\", \"c\": 1, \"d\": \"a\"}");

    Bytes toBind(Type type) {
        return switch (random.nextInt(40)) {
            case 0 -> Values.UNSET;
            case 1, 2 -> damage.bytes(of(type));
            default -> part(type);
        };
    }

    private Bytes part(Type type) {
        return switch (random.nextInt(30)) {
            case 0 -> null;
            case 1 -> Bytes.EMPTY;
            default -> of(type);
        };
    }

    private Bytes of(Type type) {
        return switch (type) {
            case Scalar scalar -> scalar(scalar);
            case Type.ListOf list -> collection(List.of(list.element()));
            case Type.SetOf set -> collection(List.of(set.element()));
            case Type.MapOf map -> collection(List.of(map.key(), map.value()));
            case Type.TupleOf tuple -> fields(tuple.elements());
            case Type.UserDefined user ->
                fields(user.fields().stream().map(field -> field.type()).toList());
            case Type.VectorOf vector -> vector(vector);
        };
    }

    private Bytes collection(List<Type> element) {
        int count = random.nextInt(4);
        Encoder out = new Encoder().i32(count);
        for (int i = 0; i < count; i++) {
            element.forEach(type -> Parts.write(part(type), out));
        }
        return out.toBytes();
    }

    private Bytes fields(List<Type> types) {
        var out = new Encoder();
        types.subList(0, random.nextInt(5) == 0 ? random.nextInt(types.size()) : types.size())
                .forEach(type -> Parts.write(part(type), out));
        return out.toBytes();
    }

    private Bytes vector(Type.VectorOf vector) {
        var out = new Encoder();
        for (int i = 0; i < Math.min(vector.dimensions(), 10); i++) {
            Bytes element = of(vector.element());
            (vector.element() == Scalar.TEXT ? out.u8(element.length()) : out).raw(element);
        }
        return out.toBytes();
    }

    private Bytes scalar(Scalar type) {
        return switch (type) {
            case ASCII, TEXT, BLOB -> Bytes.utf8(TEXTS.get(random.nextInt(TEXTS.size())));
            case BOOLEAN, TINYINT -> number(1);
            case SMALLINT -> number(2);
            case INT, FLOAT, DATE, INET -> number(4);
            case BIGINT, COUNTER, DOUBLE, TIMESTAMP, TIME -> number(8);
            case VARINT -> number(random.nextInt(1, 9));
            case DECIMAL ->
                new Encoder().raw(number(4)).raw(scalar(Scalar.VARINT)).toBytes();
            case UUID, TIMEUUID -> Uuids.of(Uuids.highHalfAt(edge()), edge());
            case DURATION ->
                new Encoder()
                        .u8(2 * random.nextInt(3))
                        .u8(2 * random.nextInt(3))
                        .u8(0xff)
                        .i64(2 * edge())
                        .toBytes();
        };
    }

    private Bytes number(int length) {
        return Numbers.ofLong(edge()).slice(Long.BYTES - length, Long.BYTES);
    }

    private long edge() {
        return random.nextInt(5) == 0 ? random.nextLong() : EDGES[random.nextInt(EDGES.length)];
    }
}
