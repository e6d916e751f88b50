package dev.ringfort.core.type;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Clustering;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Sort keys against each type's order, stated independently of them. */
final class SortKeyTest {
    private static final List<Long> EDGES =
            List.of(0L, 1L, -1L, Long.MIN_VALUE, Long.MAX_VALUE, 0x7ff0L << 48, 0xfff0L << 48, 0x7f80L << 48);

    private final Random random = new Random(3);

    @ParameterizedTest
    @EnumSource(value = Scalar.class, names = "DURATION", mode = EnumSource.Mode.EXCLUDE)
    void keysSortAsTheirValuesAndReadBackEqual(Scalar type) {
        for (int round = 0; round < 3000; round++) {
            Bytes a = any(type);
            Bytes b = any(type);
            int expected = Integer.signum(order(type, a, b));
            assertThat(Integer.signum(SortKey.compare(type, a, b)))
                    .as("%s and %s", a, b)
                    .isEqualTo(expected);
            for (boolean descending : new boolean[] {false, true}) {
                // What follows a component must not decide between different values.
                Bytes low = key(type, descending, a, expected == 0 ? 0 : 0xff);
                Bytes high = key(type, descending, b, 0);
                assertThat(Integer.signum(low.compareTo(high)))
                        .as("%s and %s", a, b)
                        .isEqualTo(descending ? -expected : expected);
                var in = new Decoder(high);
                assertThat(order(type, SortKey.read(type, descending, in), b))
                        .as("%s", b)
                        .isZero();
                assertThat(in.remaining()).isOne();
                assertThat((int) high.get(0)).isStrictlyBetween(Clustering.ROW, Clustering.AFTER);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "INT, 0000002a, 408000002a",
        "TEXT, 610062, 406100ff620000",
        "DOUBLE, bff0000000000000, 40400fffffffffffff",
        "VARINT, ff7f, 407ffdff7f",
        "DECIMAL, 000000020096, 4081800000000131350000",
        "TIMEUUID, 1111111122221333800000000000007f, 40133322221111111100808080808080ff"
    })
    void theStoredFormStaysAsItIs(Scalar type, String value, String key) {
        var out = new Encoder();
        SortKey.write(type, false, Bytes.wrap(HexFormat.of().parseHex(value)), out);
        assertThat(out.toBytes()).hasToString("0x" + key);
    }

    private static Bytes key(Scalar type, boolean descending, Bytes value, int following) {
        var out = new Encoder();
        SortKey.write(type, descending, value, out);
        return out.u8(following).toBytes();
    }

    private Bytes any(Scalar type) {
        if (random.nextInt(20) == 0) {
            return Bytes.EMPTY;
        }
        return switch (type) {
            case ASCII, TEXT, BLOB, INET, DURATION -> fewKindsOfBytes(1 + random.nextInt(4));
            case VARINT -> fewKindsOfBytes(random.nextInt(8) == 0 ? 252 + random.nextInt(8) : 1 + random.nextInt(3));
            case DECIMAL ->
                Numbers.ofDecimal(BigDecimal.valueOf(
                        (random.nextInt(41) - 20) * (random.nextBoolean() ? 1L : 100L),
                        random.nextInt(10) > 0
                                ? random.nextInt(7) - 3
                                : random.nextBoolean() ? Integer.MIN_VALUE : Integer.MAX_VALUE));
            case UUID, TIMEUUID -> {
                long version = type == Scalar.TIMEUUID ? 1 : random.nextInt(random.nextBoolean() ? 3 : 16);
                yield Uuids.of((anyLong() & ~0xf000L) | version << 12, anyLong());
            }
            default -> Numbers.of(anyLong() >> (Long.SIZE - Byte.SIZE * type.width()), type.width());
        };
    }

    private long anyLong() {
        return random.nextBoolean() ? EDGES.get(random.nextInt(EDGES.size())) : random.nextLong();
    }

    private Bytes fewKindsOfBytes(int length) {
        var out = new Encoder();
        random.ints(length, 0, 5)
                .forEach(pick -> out.u8(List.of(0, 1, 0x7f, 0x80, 0xff).get(pick)));
        return out.toBytes();
    }

    private static int order(Scalar type, Bytes a, Bytes b) {
        if (a.isEmpty() || b.isEmpty()) {
            return a.length() - b.length();
        }
        return switch (type) {
            case ASCII, TEXT, BLOB, INET, DATE, TIME, DURATION -> Arrays.compareUnsigned(a.toArray(), b.toArray());
            case BOOLEAN -> Boolean.compare(a.get(0) != 0, b.get(0) != 0);
            case TINYINT, SMALLINT, INT, BIGINT, COUNTER, TIMESTAMP, VARINT ->
                new BigInteger(a.toArray()).compareTo(new BigInteger(b.toArray()));
            case FLOAT -> Float.compare(a.asBuffer().getFloat(), b.asBuffer().getFloat());
            case DOUBLE -> Double.compare(a.asBuffer().getDouble(), b.asBuffer().getDouble());
            case DECIMAL -> Numbers.readDecimal(a).compareTo(Numbers.readDecimal(b));
            case UUID, TIMEUUID -> uuidOrder(type, a, b);
        };
    }

    private static int uuidOrder(Scalar type, Bytes a, Bytes b) {
        UUID x = new Decoder(a).uuid();
        UUID y = new Decoder(b).uuid();
        if (x.version() != y.version()) {
            return x.version() - y.version();
        }
        int byHighHalf = x.version() == 1
                ? Long.compare(x.timestamp(), y.timestamp())
                : a.slice(0, 8).compareTo(b.slice(0, 8));
        if (byHighHalf != 0) {
            return byHighHalf;
        }
        return type == Scalar.TIMEUUID ? Arrays.compare(a.toArray(), b.toArray()) : a.compareTo(b);
    }
}
