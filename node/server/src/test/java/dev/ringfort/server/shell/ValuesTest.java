package dev.ringfort.server.shell;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.type.DataTypes;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValuesTest {
    @ParameterizedTest
    @CsvSource({
        "1.0, 1",
        "-0.0, -0",
        "0.0001, 0.0001",
        "1.5e-5, 1.5e-05",
        "1e100, 1e+100",
        "12000000, 12000000",
        "0.30000000000000004, 0.30000000000000004",
        "NaN, NaN",
        "-Infinity, -Infinity"
    })
    void aDoubleKeepsItsDigitsAndNoMore(double value, String shown) {
        assertThat(Values.show(value)).isEqualTo(shown);
    }

    @Test
    void textCannotDriveTheTerminal() {
        String text = "a\\n\n\t" + (char) 0x1b + "[2J" + (char) 0x9b + (char) 0x202e + "é";

        assertThat(Values.show(text)).isEqualTo("a\\\\n\\n\\t\\x1b[2J\\x9b\\u202eé");
    }

    @Test
    void nestedValuesAreQuotedAsInCqlsh() {
        var tuple = DataTypes.tupleOf(DataTypes.INT, DataTypes.TEXT).newValue(null, "x");

        assertThat(Values.show(Map.of("it's", List.of(LocalDate.of(2024, 2, 29), true, Set.of(0.1f), tuple))))
                .isEqualTo("{'it''s': [2024-02-29, True, {0.1}, (null, 'x')]}");
    }

    @Test
    void aDurationOfNothingIsStillShown() {
        assertThat(Values.show(CqlDuration.newInstance(0, 0, 0))).isEqualTo("0s");
    }
}
