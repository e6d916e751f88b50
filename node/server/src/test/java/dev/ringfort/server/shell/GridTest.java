package dev.ringfort.server.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class GridTest {
    @Test
    void columnsLineUpByWidthOnScreenAndTheHeadingReturnsOnlyWhenTheyGrow() {
        var text = new StringWriter();
        var grid = new Grid(new PrintWriter(text), List.of("k", "name"));

        grid.print(List.of(List.of("1", "東京都")));
        grid.print(List.of(List.of("2", "Oslo")));
        grid.print(List.of(List.of("300", "Bern")));
        grid.finish(true);

        assertThat(text.toString()).isEqualTo("""

                 k | name
                ---+--------
                 1 | 東京都
                 2 |   Oslo

                 k   | name
                -----+--------
                 300 |   Bern

                (3 rows)
                """);
    }
}
