package dev.ringfort.cql.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class BadInputTest {
    private final Client client = new Client("CREATE TABLE t (k int PRIMARY KEY, v int)");

    @ParameterizedTest
    @ValueSource(strings = {"(", "[", "{", "- ", "(int) ", "f(", "(list<"})
    void deepNestingIsRefusedWithoutOverflowingTheStack(String opening) {
        assertThatThrownBy(() -> client.run("SELECT v FROM t WHERE k = " + opening.repeat(20_000) + "1"))
                .isInstanceOf(CqlException.Syntax.class)
                .hasMessageContaining("nested");
    }

    @ParameterizedTest
    @ValueSource(strings = {"(int)", "json ", "distinct "})
    void textThatStaysAmbiguousIsRefusedWithoutBeingFollowed(String start) {
        assertThatThrownBy(() -> client.run("SELECT " + start + "- ".repeat(40_000) + "1 FROM t"))
                .isInstanceOf(CqlException.Syntax.class)
                .hasMessageContaining("more than one way");
    }

    @Test
    void textOutsideAsciiIsKeptAsItIs() {
        assertThat(client.rows("SELECT (text) 'é😀\u007f' AS \"名\", duration_as_blob(2µs) FROM system.local"))
                .containsExactly("'é😀\u007f' | 0x00008fa0");
        assertThatThrownBy(() -> client.run("SELECT 😀")).hasMessageContaining("U+1F600");
    }

    @Test
    void aFieldThatIsGivenTwiceIsRefused() {
        client.run("CREATE TYPE point (x int)");

        assertThatThrownBy(() -> client.prepare("SELECT (point) {x: ?, x: ?} FROM t"))
                .hasMessageContaining("x is given twice");
    }

    @Test
    void aBatchWhoseStatementsTogetherNameTooManyPartitionsWritesNothing() {
        Bytes keys = keys(Limits.WRITE_PARTITIONS / 2 + 1);
        String delete = "DELETE FROM t WHERE k IN ?; ";

        assertThatThrownBy(() -> client.run("BEGIN BATCH " + delete.repeat(2) + "APPLY BATCH", keys, keys))
                .hasMessageContaining("more than 65535 partitions");
        assertThat(client.cluster.written).isEmpty();
    }

    @Test
    void aBoundInListPastTheLimitIsRefusedOnAnyColumn() {
        assertThatThrownBy(
                        () -> client.run("SELECT k FROM t WHERE v IN ? ALLOW FILTERING", keys(Limits.COMBINATIONS + 1)))
                .hasMessageContaining("65536 keys");
    }

    private static Bytes keys(int count) {
        return Parts.ofElements(
                IntStream.range(0, count).mapToObj(Numbers::ofInt).toList());
    }

    @Test
    void deeplyNestedTypesAreRefusedToo() {
        assertThatThrownBy(() ->
                        client.run("SELECT (" + "list<".repeat(20_000) + "int" + ">".repeat(20_000) + ") ? FROM t"))
                .hasMessageContaining("nested");
    }

    @Test
    void nestingBelowTheLimitIsServed() {
        int depth = Limits.NESTING - 10;
        client.run("INSERT INTO t (k) VALUES (" + "blob_as_int(int_as_blob(".repeat(depth / 2) + "7" + ")".repeat(depth)
                + ")");
        assertThat(client.rows("SELECT k FROM t WHERE k = " + "(".repeat(depth) + "7" + ")".repeat(depth)))
                .containsExactly("7");
    }

    @Test
    void oversizedStatementsAreRefused() {
        assertThatThrownBy(
                        () -> client.run("SELECT v FROM t WHERE k IN (" + "1,".repeat(Limits.STATEMENT_TOKENS) + "1)"))
                .hasMessageContaining("Split it");
        assertThatThrownBy(() -> client.run("SELECT (varint) " + "9".repeat(Limits.NUMBER_LENGTH + 1) + " FROM t"))
                .hasMessageContaining("longer than");
    }

    /** Takes the scripts' statements, and drops, repeats and swaps their words. */
    @Test
    void mangledStatementsGetAnAnswerOrAClientError() throws IOException {
        var random = new Random(11);
        int answered = 0;
        for (Path script : ScriptTest.scripts()) {
            var fresh = new Client();
            List<String> statements = Files.readAllLines(script).stream()
                    .filter(line -> line.startsWith("> "))
                    .map(line -> line.substring(2))
                    .toList();
            for (String statement : statements) {
                isAnswered(fresh, statement);
                for (int round = 0; round < 12; round++) {
                    answered += isAnswered(
                                    fresh, mangle(statement, statements.get(random.nextInt(statements.size())), random))
                            ? 1
                            : 0;
                }
            }
        }
        assertThat(answered).isPositive();
    }

    private static String mangle(String statement, String donor, Random random) {
        List<String> words = new ArrayList<>(words(statement));
        List<String> spare = words(random.nextBoolean() ? donor : "? null () * -1 0x '' token(k) now() count(*)");
        int at = random.nextInt(words.size());
        switch (random.nextInt(4)) {
            case 0 -> words.remove(at);
            case 1 -> words.add(at, spare.get(random.nextInt(spare.size())));
            case 2 -> Collections.swap(words, at, random.nextInt(words.size()));
            default -> words.set(at, spare.get(random.nextInt(spare.size())));
        }
        return String.join(" ", words);
    }

    private static List<String> words(String text) {
        return Pattern.compile("'[^']*'|[-\\w.]+|[<>]=|\\S")
                .matcher(text)
                .results()
                .map(word -> word.group())
                .toList();
    }

    @CanIgnoreReturnValue
    private static boolean isAnswered(Client client, String cql) {
        try {
            client.run(cql);
            return true;
        } catch (CqlException refused) {
            return false;
        } catch (RuntimeException fault) {
            throw new AssertionError(cql, fault);
        }
    }
}
