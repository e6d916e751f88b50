package dev.ringfort.cql.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Values;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class TermTest {
    private final Client client = new Client("CREATE TYPE pair (x int, y text)", """
            CREATE TABLE t (k int PRIMARY KEY, i int, d decimal, v varint, f double, t text, ts timestamp, day date, \
            l list<int>, s set<int>, m map<text, int>, fs frozen<set<int>>, u pair, tu tuple<int, text>, ve vector<float, 2>)""", """
            INSERT INTO t (k, i, d, v, f, t, ts, day, l, s, m, fs, u, tu, ve) VALUES \
            (1, 7, 2.5, 9, 0.5, 'a', 0, '2024-01-31', [2, 1], {1, 2}, {'a': 1}, {3}, {y: 'b'}, (1, null), [1, 2])""");

    private List<String> markers(String cql) {
        return client.prepare(cql).markers().stream()
                .map(spec -> spec.name() + " " + spec.type().cql())
                .toList();
    }

    private static Bytes ints(int... numbers) {
        return Parts.ofElements(IntStream.of(numbers).mapToObj(Numbers::ofInt).toList());
    }

    @Test
    void markersInsideLiteralsAreNamedForTheirPlace() {
        assertThat(
                        markers(
                                "INSERT INTO t (k, l, m, u, tu, i) VALUES ((int) ? + 1, [?], {?: :n}, {y: ?}, (1, ?), from_json(?))"))
                .containsExactly(
                        "arg0(system._add) int",
                        "value(l) int",
                        "key(m) text",
                        "n int",
                        "u.y text",
                        "tu[1] text",
                        "arg0(system.from_json) text");
        assertThat(markers("SELECT s[?], m[?..], [i, ?] FROM t"))
                .containsExactly("value(s) int", "key(m) text", "[selection] int");
    }

    @Test
    void boundSetsAreSortedAndFreeOfDuplicates() {
        client.run(
                "UPDATE t SET fs = ?, s = {?, 0, ?} WHERE k = 1", ints(2, -1, 2), Numbers.ofInt(4), Numbers.ofInt(0));
        assertThat(client.rows("SELECT fs, s FROM t")).containsExactly("{-1, 2} | {0, 4}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"l = [?]", "s = {?}", "m = {'a': ?}", "tu = (?, 'a')", "u = {x: ?}", "ve = [1, ?]", "i = -?"})
    void noPartOfAValueCanBeUnset(String assignment) {
        assertThatThrownBy(() -> client.run("UPDATE t SET " + assignment + " WHERE k = 1", Values.UNSET))
                .isInstanceOf(CqlException.Invalid.class)
                .hasMessageContaining("unset");
    }

    @Test
    void aRowComesBackTheSameFromItsJson() {
        var json = (Result.Rows) client.run("SELECT JSON * FROM t");
        List<String> before = client.rows("SELECT * FROM t");
        client.run("DELETE FROM t WHERE k = 1");
        client.run("INSERT INTO t JSON ?", Parts.fields(json.data()).getFirst());
        assertThat(client.rows("SELECT * FROM t")).isEqualTo(before);
    }

    @Test
    void longChainsAreRefusedAndThoseBelowTheLimitAreComputed() {
        assertThat(client.rows("SELECT i" + " + 1".repeat(120) + " FROM t")).containsExactly("127");
        client.run("UPDATE t SET f = 1" + " + 1".repeat(120) + " WHERE k = 1");
        assertThat(client.rows("SELECT f FROM t")).containsExactly("121.0");
        assertThatThrownBy(() -> client.run("SELECT i" + " + 1".repeat(50_000) + " FROM t"))
                .hasMessageContaining("128");
    }

    @Test
    void aTypeCannotDoubleWithoutBound() {
        client.run("CREATE TYPE t0 (a int)");
        assertThatThrownBy(() -> {
                    for (int i = 1; i < 20; i++) {
                        client.run("CREATE TYPE t%d (a frozen<t%d>, b frozen<t%d>)".formatted(i, i - 1, i - 1));
                    }
                })
                .isInstanceOf(CqlException.Invalid.class)
                .hasMessageContaining("parts");
    }

    @Test
    void anyTermGetsAValueOrAClientsError() {
        var terms = new RandomTerms(new Random(11));
        int answered = 0;
        for (int round = 0; round < 3000; round++) {
            String cql = round % 4 == 0
                    ? "UPDATE t SET " + terms.column() + " = " + terms.term(2) + " WHERE k = 2"
                    : "SELECT " + (round % 2 == 0 ? "JSON " : "") + terms.term(1 + round % 3) + " FROM t";
            try {
                client.run(cql);
                answered++;
            } catch (CqlException refused) {
                assertThat(refused).as(cql).hasMessageNotContaining("Exception");
            } catch (RuntimeException fault) {
                throw new AssertionError(cql, fault);
            }
        }
        assertThat(answered).isGreaterThan(250);
    }

    /** Terms of every shape, over values at the edges of their types. */
    private record RandomTerms(Random random) {
        private static final String COLUMNS = "i d v f t ts day l s m fs u tu ve";
        private static final String LITERALS = """
                0 1 -1 2147483648 0.5 1e2000000000 1e-2000000000 (decimal)0e2000000000 (decimal)-9e2147483647 NaN null 'a' '[1]' \
                0x (int)blob_as_int(0x) 1mo 178956970y -1ns (timestamp)9223372036854775807 (date)0 {} [] ttl(l) u.x""";
        private static final String SHAPES = """
                @+@ @+@ @*@ @/@ @%@ @-(@) -(@) (@) (@,@) [@,@] {@,@} {@:@} {x:@} (blob)@ (varint)@ (pair)@ (set<int>)@ s[@] m[@..@] \
                abs(@) round(@) exp(@) log(@) log10(@) floor(@,@) floor(ts,@,@) to_json(@) from_json(@) to_date(@) min_timeuuid(@) \
                cast(@~as~int) cast(@~as~varint) cast(@~as~decimal) cast(@~as~text) cast(@~as~float) token(@) max(@) sum(@) \
                collection_avg([@,@]) collection_min(@) collection_count(@) map_keys(@) similarity_cosine(ve,@) writetime(@)""";

        String column() {
            return pick(COLUMNS);
        }

        String term(int depth) {
            if (depth == 0 || random.nextInt(5) == 0) {
                return random.nextInt(3) == 0 ? column() : pick(LITERALS);
            }
            return Pattern.compile("@")
                    .matcher(pick(SHAPES).replace('~', ' '))
                    .replaceAll(_ -> " " + term(depth - 1) + " ");
        }

        private String pick(String words) {
            String[] all = words.split(" ", -1);
            return all[random.nextInt(all.length)];
        }
    }
}
