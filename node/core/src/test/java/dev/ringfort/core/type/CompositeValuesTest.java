package dev.ringfort.core.type;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

final class CompositeValuesTest {
    private static final Type INTS = new Type.SetOf(Scalar.INT, true);
    private static final Type PAIR = new Type.TupleOf(List.of(Scalar.INT, Scalar.TEXT));

    private final Random random = new Random(5);

    static List<Type> types() {
        return List.of(
                INTS,
                PAIR,
                new Type.ListOf(Scalar.TEXT, true),
                new Type.MapOf(PAIR, INTS, true),
                new Type.VectorOf(Scalar.TEXT, 2),
                new Type.VectorOf(new Type.VectorOf(Scalar.BIGINT, 2), 2),
                new Type.TupleOf(List.of(PAIR, INTS, PAIR)));
    }

    @ParameterizedTest
    @MethodSource("types")
    void keysSortAsTheirValuesInBothDirectionsAndReadBackEqual(Type type) {
        for (int round = 0; round < 1000; round++) {
            Bytes a = any(type);
            Bytes b = any(type);
            int order = Integer.signum(SortKey.compare(type, a, b));
            for (boolean descending : new boolean[] {false, true}) {
                Bytes followed = new Encoder()
                        .raw(key(type, descending, a))
                        .u8(order == 0 ? 0 : 0xff)
                        .toBytes();
                var other = new Encoder().raw(key(type, descending, b)).u8(0).toBytes();
                assertThat(Integer.signum(followed.compareTo(other)))
                        .as("%s and %s", a, b)
                        .isEqualTo(descending ? -order : order);
                var in = new Decoder(other);
                assertThat(SortKey.compare(type, SortKey.read(type, descending, in), b))
                        .isZero();
                assertThat(in.remaining()).isOne();
            }
        }
    }

    @Test
    void tuplesSortNullFirstThenEmptyThenByValueAndShorterFirst() {
        Bytes minusOne = Numbers.ofInt(-1);
        assertThat(List.of(
                        tuple(null, null),
                        tuple(null, Bytes.utf8("z")),
                        tuple(Bytes.EMPTY),
                        tuple(minusOne),
                        tuple(minusOne, Bytes.EMPTY),
                        tuple(minusOne, Bytes.utf8("a")),
                        tuple(Numbers.ofInt(1))))
                .map(value -> key(PAIR, false, value))
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void aKeyStaysAsItIsWhenItsTypeGainsAField() {
        Bytes one = Numbers.ofInt(1);
        assertThat(key(PAIR, false, tuple(one, null)))
                .isEqualTo(key(new Type.TupleOf(List.of(Scalar.INT)), false, tuple(one)))
                .hasToString("0x40408000000138");
    }

    @Test
    void theStoredFormStaysAsItIs() {
        assertThat(key(PAIR, false, tuple(null, Bytes.EMPTY))).hasToString("0x403c3e38");
        assertThat(key(INTS, true, ints(1, 2))).hasToString("0x40bf7ffffffebf7ffffffdc7");
    }

    @Test
    void setsAreSortedAtEveryDepthAndValuesInOrderAreNotCopied() {
        Type nested = new Type.SetOf(INTS, true);
        Bytes normal = Parts.ofElements(List.of(ints(-1, 2), ints(3)));
        assertThat(Validity.normalized(nested, Parts.ofElements(List.of(ints(3, 3), ints(2, -1), ints(-1, 2)))))
                .isEqualTo(normal);
        assertThat(Validity.normalized(nested, normal)).isSameAs(normal);
    }

    @ParameterizedTest
    @MethodSource("types")
    void damagedValuesAreRefusedOrStillHaveAKey(Type type) {
        int refused = 0;
        for (int round = 0; round < 1000; round++) {
            byte[] bytes = Arrays.copyOf(any(type).toArray(), 1 + random.nextInt(40));
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            Bytes normal;
            try {
                normal = Validity.normalized(type, Bytes.wrap(bytes));
            } catch (MalformedException _) {
                refused++;
                continue;
            }
            assertThat(SortKey.compare(type, SortKey.read(type, false, new Decoder(key(type, false, normal))), normal))
                    .isZero();
        }
        assertThat(refused).isPositive();
    }

    private static Bytes key(Type type, boolean descending, Bytes value) {
        var out = new Encoder();
        SortKey.write(type, descending, value, out);
        return out.toBytes();
    }

    private static Bytes tuple(Bytes... fields) {
        return Parts.ofFields(Arrays.asList(fields));
    }

    private static Bytes ints(int... numbers) {
        return Parts.ofElements(IntStream.of(numbers).mapToObj(Numbers::ofInt).toList());
    }

    private Bytes any(Type type) {
        if (type instanceof Scalar scalar) {
            if (scalar == Scalar.TEXT) {
                return Bytes.utf8(List.of("", "\0", "a", "a\0", "b").get(random.nextInt(5)));
            }
            return scalar == Scalar.INT && random.nextInt(8) == 0
                    ? Bytes.EMPTY
                    : Numbers.of(random.nextInt(3) - 1, scalar.width());
        }
        int count = switch (type) {
            case Type.VectorOf vector -> vector.dimensions();
            case Type.TupleOf tuple -> random.nextInt(tuple.fieldCount() + 1);
            default -> type.parts().size() * random.nextInt(3);
        };
        List<Bytes> parts = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            parts.add(type.fieldCount() > 0 && random.nextInt(4) == 0 ? null : any(type.part(i)));
        }
        return Parts.join(type, parts);
    }
}
