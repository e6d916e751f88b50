package dev.ringfort.cql.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.coordination.UnknownTableException;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.SchemaChange;
import dev.ringfort.cql.api.SchemaChange.Change;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

final class AlterTest {
    private final Client client =
            new Client("CREATE TYPE p (x int)", "CREATE TABLE t (k int PRIMARY KEY, v frozen<p>)");

    private Schema schema() {
        return client.cluster.metadata().schema();
    }

    private Replication replicate(String factors) {
        client.run("ALTER KEYSPACE ks WITH replication = {'class': 'NetworkTopologyStrategy', " + factors + "}");
        return schema().keyspace("ks").orElseThrow().replication();
    }

    @Test
    void aReplicationFactorNeverChangesADatacenterThatHasCopies() {
        assertThat(replicate("'east': 3")).isEqualTo(new Replication.ByDatacenter(new TreeMap<>(Map.of("east", 3))));
        assertThat(replicate("'replication_factor': 1"))
                .isEqualTo(new Replication.ByDatacenter(new TreeMap<>(Map.of("east", 3, "west", 1))));
        assertThatThrownBy(() -> replicate("'east': 0")).isInstanceOf(CqlException.Config.class);
    }

    @Test
    void aManagedKeyspaceRefusesOnlyAChangeOfReplication() {
        client.simulation.await(client.cluster.changeSchema(metadata -> metadata.schema()
                .with(metadata.schema().keyspace("ks").orElseThrow().withManagedBy("shop/app"))));
        assertThatThrownBy(() -> replicate("'east': 2"))
                .isInstanceOf(CqlException.Invalid.class)
                .hasMessageContaining("shop/app");
        assertThat(replicate("'east': 1, 'west': 1").total()).isEqualTo(2);
        assertThat(client.run("ALTER KEYSPACE ks WITH durable_writes = false"))
                .isInstanceOf(Result.SchemaChanged.class);
    }

    @Test
    void driversHearOfAChangedTypeAndOfTheTablesThatUseIt() {
        Schema before = schema();
        var updated = new SchemaChange(Change.UPDATED, SchemaChange.Target.TYPE, "ks", "p");
        assertThat(client.run("ALTER TYPE p ADD y int")).isEqualTo(new Result.SchemaChanged(updated));
        assertThat(SchemaChange.between(before, schema()))
                .containsExactly(updated, new SchemaChange(Change.UPDATED, SchemaChange.Target.TABLE, "ks", "t"));
    }

    @Test
    void aPreparedStatementGoesStaleWithATypeThatOnlyItNames() {
        client.run("CREATE TYPE hint (x int)");
        Result.Prepared select = client.prepare("SELECT (hint) {x: 1} FROM t");
        client.run("ALTER TYPE hint ADD y int");
        assertThatThrownBy(() -> client.execute(select, Client.PLAIN)).isInstanceOf(CqlException.Unprepared.class);
    }

    @Test
    void truncatingIsNoChangeToDriversAndStatementsKeepTheirIds() {
        String cql = "INSERT INTO t (k) VALUES (1)";
        Result.Prepared insert = client.prepare(cql);
        Schema before = schema();
        assertThat(client.run("TRUNCATE t")).isEqualTo(Result.DONE);
        assertThat(SchemaChange.between(before, schema())).isEmpty();
        assertThat(client.prepare(cql).id()).isEqualTo(insert.id());
        client.execute(insert, Client.PLAIN);
        assertThat(client.rows("SELECT k FROM t")).containsExactly("1");
    }

    @Test
    void aTypeCannotGrowWithoutBoundThroughTheTypesWithinIt() {
        client.run("CREATE TYPE t0 (x int)");
        for (int i = 1; i <= 10; i++) {
            client.run("CREATE TYPE t%d (a frozen<t%d>, b frozen<t%d>)".formatted(i, i - 1, i - 1));
        }
        Schema before = schema();
        assertThatThrownBy(() -> client.run("ALTER TYPE t0 ADD y tuple<" + "int, ".repeat(100) + "int>"))
                .hasMessageContaining("too large");
        assertThat(schema()).isEqualTo(before);
    }

    @Test
    void aPreparedStatementThatATruncationOvertakesIsSentAgainUnlessPartOfItMayRemain() {
        client.run("CREATE TABLE other (k int PRIMARY KEY)");
        Result.Prepared one = client.prepare("INSERT INTO t (k) VALUES (1)");
        Result.Prepared two =
                client.prepare("BEGIN BATCH INSERT INTO t (k) VALUES (1) INSERT INTO other (k) VALUES (2) APPLY BATCH");
        client.cluster.failure = new UnknownTableException(new TableId(1));
        assertThatThrownBy(() -> client.execute(one, Client.PLAIN)).isInstanceOf(CqlException.Unprepared.class);
        assertThatThrownBy(() -> client.execute(two, Client.PLAIN)).isInstanceOf(CqlException.Invalid.class);
    }

    @Test
    void aPlainStatementThatATruncationOvertakesRunsAgain() {
        client.run("INSERT INTO t (k) VALUES (1)");
        client.cluster.onRead = () -> {
            client.cluster.onRead = () -> {};
            Futures.forget(client.session.query("TRUNCATE t", Client.PLAIN));
            throw new UnknownTableException(new TableId(1));
        };

        assertThat(((Result.Rows) client.run("SELECT * FROM t WHERE k = 1")).count())
                .isZero();
    }

    @Test
    void aSystemTableCannotBeTruncated() {
        assertThatThrownBy(() -> client.run("TRUNCATE system_schema.tables"))
                .isInstanceOf(CqlException.Unauthorized.class);
    }
}
