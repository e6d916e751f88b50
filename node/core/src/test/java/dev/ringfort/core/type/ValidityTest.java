package dev.ringfort.core.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class ValidityTest {
    @ParameterizedTest
    @CsvSource({
        "ASCII, 80",
        "TEXT, c328",
        "TEXT, eda080",
        "INT, 000000",
        "SMALLINT, ''",
        "DATE, ''",
        "BOOLEAN, 0101",
        "INET, 0102030405",
        "DECIMAL, 00000001",
        "TIMEUUID, 00000000000040008000000000000000",
        "DURATION, 0202",
        "DURATION, 020100",
        "DURATION, 00000000",
        "DURATION, f1000000000000"
    })
    void bytesThatAreNoValueOfTheTypeAreRefused(Scalar type, String hex) {
        assertThatThrownBy(() -> Validity.check(type, Bytes.wrap(HexFormat.of().parseHex(hex))))
                .isInstanceOf(MalformedException.class);
    }

    @Test
    void durationsOfEverySizeAreValid() {
        for (int bits = 0; bits < Long.SIZE; bits++) {
            Validity.check(Scalar.DURATION, new Span(Integer.MAX_VALUE >> bits, 0, Long.MAX_VALUE >> bits).toBytes());
            Validity.check(Scalar.DURATION, new Span(0, Integer.MIN_VALUE >> bits, Long.MIN_VALUE >> bits).toBytes());
        }
        assertThat(new Span(1, 64, Long.MAX_VALUE).toBytes()).hasToString("0x028080fffffffffffffffffe");
    }
}
