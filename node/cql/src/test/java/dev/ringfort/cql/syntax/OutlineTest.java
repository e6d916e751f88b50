package dev.ringfort.cql.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutlineTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT "V", p1 FROM ks.t WHERE k = ? AND c = :c LIMIT 10 | SELECT "V", p1 FROM ks.t WHERE k = ? AND c = :c LIMIT ?
            UPDATE t SET m = {'it''s': $$a'b$$} /* hidden */ WHERE k = 0xcafe -- hidden | UPDATE t SET m = {?: ?} WHERE k = ?
            VALUES (1.5e3, true, 1h30m, P1DT2H, P0001-02-03T04:05:06) | VALUES (?, ?, ?, ?, ?)
            VALUES (abcdef12-1234-1234-1234-123456789abc) | VALUES (?)
            """)
    void valuesAndCommentsAreLeftOut(String cql, String outline) {
        assertThat(Outline.of(cql)).isEqualTo(outline);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'face''face'", "$$face$$", "/* face */", "faceface-face-face-face-facefaceface", "0xface"})
    void nothingShowsOfAValueWhereverALongStatementIsCut(String value) {
        for (int kept = 0; kept <= value.length(); kept++) {
            assertThat(Outline.of("k" + " ".repeat(Outline.LONGEST - 1 - kept) + value))
                    .isEqualTo("k ...");
        }
    }

    @Test
    void aTextThatRunsPastTheCutEndsTheOutline() {
        assertThat(Outline.of("SET v = '" + "secret ".repeat(1000) + "'")).isEqualTo("SET v = ...");
    }
}
