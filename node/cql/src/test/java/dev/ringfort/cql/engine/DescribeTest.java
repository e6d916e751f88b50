package dev.ringfort.cql.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Parts;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class DescribeTest {
    private static final String[] AWKWARD = {
        "CREATE TYPE \"z \"\"inner\"\"\" (\"select\" int, \"Tags\" set<text>)",
        "CREATE TYPE a_outer (i frozen<\"z \"\"inner\"\"\">, v vector<float, 2>)",
        "CREATE TABLE \"Order\" (\"from\" int, b text, c int, \"a;b\" tuple<int, text>, s int STATIC, l list<frozen<a_outer>>, gone ascii, back int, "
                + "PRIMARY KEY ((\"from\", b), c)) WITH CLUSTERING ORDER BY (c DESC) AND comment = 'it''s */ $$ ;\n--' "
                + "AND compaction = {'class': 'LeveledCompactionStrategy'} AND compression = {'enabled': false}",
        "ALTER TABLE \"Order\" DROP (gone, back) USING TIMESTAMP 7",
        "ALTER TABLE \"Order\" ADD back int",
        "CREATE TABLE plain (k int PRIMARY KEY, m map<int, int>, v text)"
    };

    private final Client client = new Client(AWKWARD);

    private static List<String> statements(Client from, String cql) {
        var result = (Result.Rows) from.run(cql);
        List<Bytes> values = Parts.fields(result.data());
        return IntStream.range(0, result.count())
                .mapToObj(row -> new String(values.get(4 * row + 3).toArray(), StandardCharsets.UTF_8))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"DESCRIBE SCHEMA", "DESC KEYSPACE WITH INTERNALS", "DESCRIBE ks"})
    void runningADescriptionMakesTheSameSchema(String describe) {
        List<String> original = statements(client, describe);
        var copy = new Client("DROP KEYSPACE ks");
        original.forEach(text -> Stream.of(text.split("\n(?=ALTER TABLE)", -1)).forEach(copy::run));
        assertThat(original).hasSize(5).isEqualTo(statements(copy, describe));
        String columns = "SELECT * FROM system_schema.columns WHERE keyspace_name = 'ks'";
        assertThat(copy.rows(columns)).isEqualTo(client.rows(columns));
    }

    @Test
    void aTableIsLaidOutAsInCassandra() {
        assertThat(statements(client, "DESCRIBE plain")).containsExactly("""
                CREATE TABLE ks.plain (
                    k int PRIMARY KEY,
                    v text,
                    m map<int, int>
                ) WITH additional_write_policy = '99p'
                    AND allow_auto_snapshot = true
                    AND bloom_filter_fp_chance = 0.01
                    AND caching = {'keys': 'ALL', 'rows_per_partition': 'NONE'}
                    AND cdc = false
                    AND comment = ''
                    AND compaction = {'class': 'org.apache.cassandra.db.compaction.SizeTieredCompactionStrategy', 'max_threshold': '32', 'min_threshold': '4'}
                    AND compression = {'chunk_length_in_kb': '16', 'class': 'org.apache.cassandra.io.compress.LZ4Compressor'}
                    AND memtable = 'default'
                    AND crc_check_chance = 1.0
                    AND default_time_to_live = 0
                    AND extensions = {}
                    AND gc_grace_seconds = 864000
                    AND incremental_backups = true
                    AND max_index_interval = 2048
                    AND memtable_flush_period_in_ms = 0
                    AND min_index_interval = 128
                    AND read_repair = 'BLOCKING'
                    AND speculative_retry = '99p';""");
    }

    @Test
    void internalsShowTheIdAndTheDroppedColumns() {
        assertThat(statements(client, "DESCRIBE TABLE \"Order\" WITH INTERNALS").getFirst())
                .contains(") WITH ID = ", "    gone ascii,\n")
                .endsWith("""
                        ALTER TABLE ks."Order" DROP back USING TIMESTAMP 7;
                        ALTER TABLE ks."Order" ADD back int;
                        ALTER TABLE ks."Order" DROP gone USING TIMESTAMP 7;""");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DESCRIBE FULL SCHEMA", "DESCRIBE KEYSPACES", "DESCRIBE TABLES", "DESCRIBE TYPES"})
    void pagesAddUpToTheWhole(String describe) {
        assertThat(client.pagedRows(describe, 1)).hasSizeGreaterThan(1).isEqualTo(client.rows(describe));
    }

    @Test
    void pagingStopsWhenItWouldSkipOrRepeatARow() {
        var first = (Result.Rows) client.run("DESCRIBE TABLES", Client.PLAIN.paged(1, null));
        Options next = Client.PLAIN.paged(1, first.pagingState());
        client.run("TRUNCATE plain");
        assertThat(Shown.rows((Result.Rows) client.run("DESCRIBE TABLES", next)))
                .containsExactly("'ks' | 'table' | 'plain'");
        client.run("DROP TABLE \"Order\"");
        assertThatThrownBy(() -> client.run("DESCRIBE TABLES", next)).isInstanceOf(CqlException.Invalid.class);
        assertThatThrownBy(() -> client.run("DESCRIBE TABLES", Client.PLAIN.paged(1, Bytes.utf8("\1x"))))
                .isInstanceOf(CqlException.Protocol.class);
    }

    @Test
    void theClusterShowsWhoHoldsTheSessionsKeyspace() {
        client.run("ALTER KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
        assertThat(client.rows("DESCRIBE CLUSTER"))
                .containsExactly("'test' | 'Murmur3Partitioner' | 'DynamicEndpointSnitch' | "
                        + "{'-9': ['/127.0.0.2:7000'], '5': ['/127.0.0.1:7000'], '70': ['/127.0.0.2:7000']}");
        client.run("USE system");
        assertThat(client.rows("DESCRIBE CLUSTER"))
                .containsExactly("'test' | 'Murmur3Partitioner' | 'DynamicEndpointSnitch'");
    }
}
