package dev.ringfort.core.bytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CodecTest {
    @Test
    void everyKindOfValueIsReadAsItWasWritten() {
        var id = new UUID(1, -2);
        Encoder out = new Encoder(0)
                .u8(200)
                .bool(true)
                .i32(-5)
                .i64(Long.MIN_VALUE)
                .text("r\u00e1th")
                .uuid(id);
        out.constant(TimeUnit.DAYS).list(List.of("a", ""), (text, to) -> to.text(text));
        out.<String>nullable(null, (text, to) -> to.text(text)).bytes(Bytes.utf8("end"));
        var in = new Decoder(out.toBytes());
        assertThat(in.u8()).isEqualTo(200);
        assertThat(in.bool()).isTrue();
        assertThat(in.i32()).isEqualTo(-5);
        assertThat(in.i64()).isEqualTo(Long.MIN_VALUE);
        assertThat(in.text()).isEqualTo("r\u00e1th");
        assertThat(in.uuid()).isEqualTo(id);
        assertThat(in.constant(TimeUnit.class)).isEqualTo(TimeUnit.DAYS);
        assertThat(in.list(Decoder::text)).containsExactly("a", "");
        assertThat(in.nullable(Decoder::text)).isNull();
        assertThat(in.bytes()).isEqualTo(Bytes.utf8("end"));
        assertThat(in.hasMore()).isFalse();
    }

    @Test
    void varintsOfEveryLengthSurvive() {
        for (int bit = 0; bit < Long.SIZE; bit++) {
            for (long value : new long[] {(1L << bit) - 1, 1L << bit, -(1L << bit)}) {
                assertThat(new Decoder(new Encoder(0).varint(value).toBytes()).varint())
                        .isEqualTo(value);
            }
        }
    }

    @Test
    void inputThatEndsEarlyIsMalformedEvenIfItsArrayGoesOn() {
        Bytes whole = new Encoder()
                .list(List.of("one", "two"), (text, to) -> to.text(text))
                .toBytes();
        for (int length = 0; length < whole.length(); length++) {
            var in = new Decoder(whole.slice(0, length));
            assertThatThrownBy(() -> in.list(Decoder::text)).isInstanceOf(MalformedException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {Integer.MAX_VALUE, 1L << 31, -1})
    void anImpossibleCountIsMalformed(long count) {
        Bytes bytes = new Encoder().varint(count).toBytes();
        assertThatThrownBy(() -> new Decoder(bytes).list(Decoder::u8)).isInstanceOf(MalformedException.class);
        assertThatThrownBy(() -> new Decoder(bytes).bytes()).isInstanceOf(MalformedException.class);
    }

    @Test
    void bytesCompareAsUnsignedAndAViewEqualsItsCopy() {
        assertThat(List.of(
                        Bytes.EMPTY, Bytes.wrap(new byte[] {1}), Bytes.wrap(new byte[] {1, 0}), Bytes.wrap(new byte[] {
                            -1
                        })))
                .isSorted();
        Bytes view = Bytes.utf8("a ringfort!").slice(2, 10);
        assertThat(view).isEqualTo(Bytes.utf8("ringfort")).hasSameHashCodeAs(view.detached());
        assertThat(view.crc32c()).isEqualTo(view.detached().crc32c());
    }

    /** The tokens are those that Cassandra 5.0 gives for these blob keys. */
    @ParameterizedTest
    @CsvSource({
        "61, -8839064797231613815",
        "ff, -4442228696663692417",
        "00000001, -4069959284402364209",
        "80ff7f9001fe02a0, -1538977738408564535",
        "80ff7f9001fe02a0c3, 6765191498119130640",
        "f0e1d2c3b4a5968778695a4b3c2d9e, 1672519180240915290",
        "f0e1d2c3b4a5968778695a4b3c2d1e0f, 4873485438500324166",
        "f0e1d2c3b4a5968778695a4b3c2d1e0f8899aabbccddeeff81, -4102990530029044876"
    })
    void murmur3AgreesWithCassandraAlsoOnTailsWithHighBits(String hex, long token) {
        assertThat(Murmur3.hash(Bytes.wrap(HexFormat.of().parseHex(hex)))).isEqualTo(token);
    }
}
