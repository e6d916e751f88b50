package dev.ringfort.cql.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.CoordinationException;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.SchemaChange;
import dev.ringfort.cql.api.SchemaChange.Change;
import dev.ringfort.cql.api.Values;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

final class SchemaTest {
    private final Client client = new Client();

    private Schema schema() {
        return client.cluster.metadata().schema();
    }

    private Replication replicationOf(String factors) {
        client.run("DROP KEYSPACE IF EXISTS r");
        client.run("CREATE KEYSPACE r WITH replication = {'class': 'NetworkTopologyStrategy', " + factors + "}");
        return schema().keyspace("r").orElseThrow().replication();
    }

    private static Replication byDatacenter(Map<String, Integer> factors) {
        return new Replication.ByDatacenter(new TreeMap<>(factors));
    }

    @Test
    void theReplicationFactorGoesToEveryDatacenterThatIsNotNamed() {
        assertThat(replicationOf("'replication_factor': 3, 'west': '2'"))
                .isEqualTo(byDatacenter(Map.of("east", 3, "west", 2)));
        assertThat(replicationOf("'replication_factor': 3, 'west': 0")).isEqualTo(byDatacenter(Map.of("east", 3)));
        assertThat(replicationOf("'west': 1")).isEqualTo(byDatacenter(Map.of("west", 1)));
        assertThat(client.rows(
                        "SELECT replication FROM system_schema.keyspaces WHERE keyspace_name = ?", Bytes.utf8("r")))
                .containsExactly("{'class': 'org.apache.cassandra.locator.NetworkTopologyStrategy', 'west': '1'}");
        assertThatThrownBy(() -> replicationOf("'East': 1"))
                .hasMessage("There is no datacenter 'East'. The cluster has east, west.");
    }

    @Test
    void aManagedKeyspaceCannotBeDropped() {
        client.simulation.await(client.cluster.changeSchema(metadata -> metadata.schema()
                .with(metadata.schema().keyspace("ks").orElseThrow().withManagedBy("shop/app"))));
        assertThatThrownBy(() -> client.run("DROP KEYSPACE IF EXISTS ks"))
                .isInstanceOf(CqlException.Invalid.class)
                .hasMessageContaining("shop/app");
        assertThat(schema().keyspace("ks")).isPresent();
    }

    @Test
    void onlyAChangeIsReportedAsOne() {
        var created = new SchemaChange(Change.CREATED, SchemaChange.Target.TABLE, "ks", "t");
        Schema before = schema();
        assertThat(client.run("CREATE TABLE IF NOT EXISTS t (k int PRIMARY KEY)"))
                .isEqualTo(new Result.SchemaChanged(created));
        assertThat(client.run("CREATE TABLE IF NOT EXISTS t (k int PRIMARY KEY)"))
                .isEqualTo(Result.DONE);
        assertThat(SchemaChange.between(before, schema())).containsExactly(created);
        assertThat(SchemaChange.between(schema(), Schema.EMPTY))
                .containsExactly(
                        new SchemaChange(Change.DROPPED, SchemaChange.Target.TABLE, "ks", "t"),
                        new SchemaChange(Change.DROPPED, SchemaChange.Target.KEYSPACE, "ks", null));
    }

    @Test
    void aChangeWithoutAQuorumIsATimeout() {
        client.cluster.failure = new MetadataUnavailableException("no quorum");
        assertThatThrownBy(() -> client.run("DROP KEYSPACE ks"))
                .isInstanceOf(CqlException.WriteTimeout.class)
                .hasMessage("no quorum");
    }

    @ParameterizedTest
    @EnumSource(Level.class)
    void systemTablesAnswerAtAnyLevelWithoutReplicas(Level level) {
        client.cluster.failure = new CoordinationException.Unavailable(Consistency.ONE, null, 1, 0);
        Function<String, List<String>> rows =
                cql -> Shown.rows((Result.Rows) client.run(cql, Options.of(level, Values.NONE)));
        assertThat(
                        rows.apply(
                                "SELECT rpc_address, data_center, rack, tokens, release_version, ringfort_version FROM system.local"))
                .containsExactly("127.0.0.1 | 'east' | 'a' | {'5'} | '5.0.9' | '1.2.3'");
        assertThat(rows.apply(
                        "SELECT peer, native_address, native_port, data_center, tokens, host_id FROM system.peers_v2"))
                .containsExactly("127.0.0.2 | 127.0.0.2 | 9042 | 'west' | {'-9', '70'} | " + MemoryCluster.OTHER);
        assertThat(rows.apply("SELECT schema_version FROM system.peers WHERE peer = '127.0.0.2'"))
                .containsExactly(client.cluster.metadata().schemaVersion().toString());
    }
}
