package dev.ringfort.cql.engine;

import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Replays the files in {@code scripts}. A line that starts with {@code >} is a statement, and the lines after it are its
 * answer: none, or a header and rows, or {@code !} with the class of an error and perhaps part of its message. A query
 * must give the same rows in pages of any size, wherever the replicas' own pages end.
 */
final class ScriptTest {
    private final Client client = new Client();
    private final SoftAssertions softly = new SoftAssertions();

    static List<Path> scripts() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/scripts"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("scripts")
    void everyStatementGetsItsAnswer(Path script) throws IOException {
        Deque<String> lines = new ArrayDeque<>(Files.readAllLines(script));
        lines.removeIf(line -> line.isBlank() || line.startsWith("#"));
        while (!lines.isEmpty()) {
            String command = lines.removeFirst();
            List<String> answer = new ArrayList<>();
            while (!lines.isEmpty() && !lines.getFirst().matches("[>@] .*")) {
                answer.add(lines.removeFirst());
            }
            if (command.startsWith("@")) {
                client.simulation.runFor(Duration.ofSeconds(Long.parseLong(command.substring(2))));
            } else {
                check(command.substring(2), answer);
            }
        }
        softly.assertAll();
    }

    private void check(String cql, List<String> expected) {
        List<String> answer = answer(cql);
        if (answer.size() == 1 && expected.size() == 1 && expected.getFirst().startsWith("!")) {
            String[] classAndPart = expected.getFirst().split(": ", 2);
            softly.assertThat(answer.getFirst())
                    .as(cql)
                    .startsWith(classAndPart[0] + ":")
                    .contains(classAndPart[classAndPart.length - 1]);
        } else {
            softly.assertThat(answer).as(cql).isEqualTo(expected);
        }
    }

    private List<String> answer(String cql) {
        try {
            if (!(client.run(cql) instanceof Result.Rows result)) {
                return List.of();
            }
            List<String> rows = Shown.rows(result);
            for (int fromReplicas : new int[] {1, 2, Integer.MAX_VALUE}) {
                client.cluster.mostRowsInPage = fromReplicas;
                for (int pageSize : new int[] {1, 3, 5000}) {
                    softly.assertThat(client.pagedRows(cql, pageSize))
                            .as("%s in pages of %d, from pages of %d", cql, pageSize, fromReplicas)
                            .isEqualTo(rows);
                }
            }
            return Stream.concat(Stream.of(Shown.header(result)), rows.stream()).toList();
        } catch (CqlException error) {
            return List.of("! " + error.getClass().getSimpleName() + ": " + error.getMessage());
        }
    }
}
