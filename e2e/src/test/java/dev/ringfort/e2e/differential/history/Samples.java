package dev.ringfort.e2e.differential.history;

import com.datastax.oss.driver.api.core.ProtocolVersion;
import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.type.codec.TypeCodec;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.UUID;

/** Values of the scalar types: the extremes, those beside a change of sign or length, and ordinary ones. */
final class Samples {
    private static final long YEAR_1600 = -11_676_096_000_000L;

    private final Dice dice;

    Samples(Dice dice) {
        this.dice = dice;
    }

    Value of(Scalar type) {
        return switch (type) {
            case TINYINT -> bare(TypeCodecs.TINYINT, (byte) integer(8));
            case SMALLINT -> bare(TypeCodecs.SMALLINT, (short) integer(16));
            case INT -> bare(TypeCodecs.INT, (int) integer(32));
            case BIGINT -> bare(TypeCodecs.BIGINT, integer(64));
            case VARINT -> bare(TypeCodecs.VARINT, varint());
            case FLOAT -> floating(TypeCodecs.FLOAT, (float) fraction(Float.MAX_VALUE, CassandraFaults.SMALLEST_FLOAT));
            case DOUBLE -> floating(TypeCodecs.DOUBLE, fraction(CassandraFaults.GREATEST_DOUBLE, Double.MIN_VALUE));
            case DECIMAL -> CassandraFaults.quotedInJson(bare(TypeCodecs.DECIMAL, decimal()));
            case ASCII -> text(word("a", "b", "Z", "0", " ", "'", "\"", "~", "\\"));
            case TEXT -> text(word("a", "b", "A", "'", "\"", "\t", "é", "ß", "梨", "Ｚ", "😀"));
            case BLOB -> blob();
            case BOOLEAN -> bare(TypeCodecs.BOOLEAN, dice.percent(50));
            case INET -> inet();
            case UUID -> uuid(dice.oneOf(1, 1, 3, 4, 4));
            case TIMEUUID -> uuid(1);
            case TIMESTAMP -> timestamp();
            case DATE -> date();
            case TIME -> time();
            case DURATION -> duration();
        };
    }

    static Value ofInt(int number) {
        return bare(TypeCodecs.INT, number);
    }

    static Value ofLong(long number) {
        return bare(TypeCodecs.BIGINT, number);
    }

    static Value text(String text) {
        return new Value(
                TypeCodecs.TEXT.format(text), jsonString(text), encode(TypeCodecs.TEXT, text), Value.Disorder.NONE);
    }

    static String jsonString(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\t", "\\t") + '"';
    }

    private long integer(int bits) {
        long least = -1L << (bits - 1);
        return switch (dice.below(5)) {
            case 0 -> dice.oneOf(least, ~least, least + 1);
            case 1 -> dice.anyLong() >> (64 - bits);
            case 2 -> dice.oneOf(127, 128, -128, -129, 255, 256);
            default -> dice.between(-4, 9);
        };
    }

    private BigInteger varint() {
        return dice.percent(30) ? new BigInteger(dice.bytes(dice.between(1, 20))) : BigInteger.valueOf(integer(64));
    }

    private double fraction(double greatest, double smallest) {
        return dice.percent(25)
                ? dice.oneOf(
                        0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, greatest, smallest)
                : dice.between(-999, 999) / dice.oneOf(1.0, 8.0, 10.0);
    }

    private BigDecimal decimal() {
        return CassandraFaults.withOneSpelling(new BigDecimal(varint(), dice.oneOf(0, 0, 1, 2, 5, 12, -3)));
    }

    private String word(String... letters) {
        return String.join("", dice.repeat(dice.percent(10) ? 0 : 1, 3, () -> dice.oneOf(letters)));
    }

    private Value blob() {
        String hex = word("00", "00", "01", "7f", "80", "fe", "ff", "ff");
        return spelled("0x" + hex, ByteBuffer.wrap(HexFormat.of().parseHex(hex)));
    }

    private Value inet() {
        String address = dice.oneOf(
                "0.0.0.0",
                "127.0.0." + dice.below(256),
                "192.0.2." + dice.below(256),
                "255.255.255.255",
                "::1",
                "2001:db8::" + dice.below(99),
                "ff00:0:0:1::");
        return quoted(address, encode(TypeCodecs.INET, InetAddress.ofLiteral(address)));
    }

    /** Half of them share their first eight bytes, so that the last eight decide the order. */
    private Value uuid(int version) {
        long high = dice.percent(50) ? 0x2f0c5a40_1dd2_01e2L : (dice.anyLong() & ~0xffc0L) | 0x01c0L;
        var uuid = new UUID(high | (long) version << 12, dice.anyLong());
        return spelled(uuid.toString(), encode(TypeCodecs.UUID, uuid));
    }

    private Value timestamp() {
        long millis = dice.percent(30)
                ? dice.oneOf(
                        0L,
                        CassandraFaults.LAST_MOMENT_BEFORE_1970,
                        86_400_000L,
                        YEAR_1600,
                        CassandraFaults.LATEST_MOMENT)
                : 1_700_000_000_000L + (dice.anyLong() >> dice.oneOf(23, 36, 50));
        Value number = millis == (int) millis ? CassandraFaults.quotedInJson(ofLong(millis)) : ofLong(millis);
        return dice.percent(50)
                ? number
                : quoted(Instant.ofEpochMilli(millis).toString(), ofLong(millis).bytes());
    }

    private Value date() {
        var day = LocalDate.ofEpochDay(dice.percent(30) ? dice.between(-1, 1) : dice.between(-100_000, 100_000));
        return quoted(day.toString(), encode(TypeCodecs.DATE, day));
    }

    private Value time() {
        long day = Duration.ofDays(1).toNanos();
        var time = LocalTime.ofNanoOfDay(dice.oneOf(0L, day - 1, day / 2, Math.floorMod(dice.anyLong(), day)));
        return quoted(DateTimeFormatter.ISO_LOCAL_TIME.format(time), encode(TypeCodecs.TIME, time));
    }

    private Value duration() {
        String text = dice.oneOf("", "", "-")
                + dice.oneOf("", "", "1y", "14mo")
                + dice.oneOf("", "2w", "3d", "40d")
                + dice.oneOf(CassandraFaults.SHORTEST_DURATION, "25h", "90m", "1s500ms", "7ns");
        return spelled(text, encode(TypeCodecs.DURATION, CqlDuration.from(text)));
    }

    private static <T extends Number> Value floating(TypeCodec<T> codec, T number) {
        return Double.isFinite(number.doubleValue())
                ? bare(codec, number)
                : spelled(number.toString(), encode(codec, number));
    }

    /** Without quotes in CQL and in JSON. */
    private static <T> Value bare(TypeCodec<T> codec, T value) {
        return new Value(value.toString(), value.toString(), encode(codec, value), Value.Disorder.NONE);
    }

    /** With quotes in JSON only. */
    private static Value spelled(String text, ByteBuffer bytes) {
        return new Value(text, jsonString(text), bytes, Value.Disorder.NONE);
    }

    private static Value quoted(String text, ByteBuffer bytes) {
        return new Value("'" + text + "'", jsonString(text), bytes, Value.Disorder.NONE);
    }

    private static <T> ByteBuffer encode(TypeCodec<T> codec, T value) {
        return codec.encode(value, ProtocolVersion.V5);
    }
}
