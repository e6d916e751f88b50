package dev.ringfort.cql.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.access.Permission;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.syntax.Parsed;
import dev.ringfort.cql.syntax.Statement;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PermissionsTest {
    private static final String SIMPLE = " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}";

    /** What anybody may run who has logged in. */
    private static final List<String> OPEN = List.of("USE ks", "DESCRIBE TABLES", "LIST USERS", "LIST WORKLOAD GROUPS");

    /** No permission is enough for these. */
    private static final List<String> FOR_SUPERUSERS = List.of(
            "CREATE WORKLOAD GROUP g",
            "ALTER WORKLOAD GROUP default WITH max_staleness = 1s",
            "DROP WORKLOAD GROUP IF EXISTS g",
            "ALTER ROLE ann WITH WORKLOAD GROUP = default");

    private final Users users = new Users(
            "CREATE USER ann WITH PASSWORD 'a'",
            "CREATE USER bob",
            "CREATE ROLE staff",
            "CREATE ROLE club",
            "GRANT club TO bob");

    /** Each statement, and the least that lets it run. */
    static Stream<Arguments> guarded() {
        return Stream.of(
                Arguments.of("SELECT * FROM ks.t", "SELECT ON ks.t"),
                Arguments.of("SELECT * FROM system_auth.roles", "SELECT ON system_auth.roles"),
                Arguments.of("SELECT * FROM system_traces.sessions", "SELECT ON KEYSPACE system_traces"),
                Arguments.of(
                        "SELECT * FROM system_traces.events WHERE session_id > now() ALLOW FILTERING",
                        "SELECT ON system_traces.events"),
                Arguments.of("INSERT INTO ks.t (k) VALUES (1)", "MODIFY ON ks.t"),
                Arguments.of("INSERT INTO ks.t JSON '{\"k\": 1}'", "MODIFY ON ks.t"),
                Arguments.of("UPDATE ks.t SET v = 1 WHERE k = 1", "MODIFY ON ALL TABLES IN KEYSPACE ks"),
                Arguments.of("DELETE FROM ks.t WHERE k = 1", "MODIFY ON KEYSPACE ks"),
                Arguments.of("BEGIN BATCH DELETE FROM ks.t WHERE k = 1 APPLY BATCH", "MODIFY ON ALL KEYSPACES"),
                Arguments.of("TRUNCATE ks.t", "MODIFY ON ks.t"),
                Arguments.of("CREATE KEYSPACE other" + SIMPLE, "CREATE ON ALL KEYSPACES"),
                Arguments.of("ALTER KEYSPACE ks WITH durable_writes = false", "ALTER ON KEYSPACE ks"),
                Arguments.of("DROP KEYSPACE ks", "DROP ON KEYSPACE ks"),
                Arguments.of("CREATE TABLE ks.other (k int PRIMARY KEY)", "CREATE ON ALL TABLES IN KEYSPACE ks"),
                Arguments.of("ALTER TABLE ks.t ADD w int", "ALTER ON ks.t"),
                Arguments.of("DROP TABLE ks.t", "DROP ON ks.t"),
                Arguments.of("CREATE INDEX ON ks.t (v) USING 'sai'", "ALTER ON ks.t"),
                Arguments.of("DROP INDEX ks.by_v", "ALTER ON ks.t"),
                Arguments.of("DROP INDEX IF EXISTS ks.absent", "ALTER ON KEYSPACE ks"),
                Arguments.of(
                        "CREATE MATERIALIZED VIEW ks.other AS SELECT k FROM ks.t WHERE k IS NOT NULL PRIMARY KEY (k)",
                        "ALTER ON ks.t"),
                Arguments.of("ALTER MATERIALIZED VIEW ks.seen WITH comment = 'c'", "ALTER ON ks.viewed"),
                Arguments.of("DROP MATERIALIZED VIEW ks.seen", "ALTER ON ks.viewed"),
                Arguments.of("SELECT * FROM ks.seen", "SELECT ON ks.viewed"),
                Arguments.of("CREATE TYPE ks.other (a int)", "CREATE ON KEYSPACE ks"),
                Arguments.of("ALTER TYPE ks.u ADD b int", "ALTER ON KEYSPACE ks"),
                Arguments.of("DROP TYPE ks.u", "DROP ON KEYSPACE ks"),
                Arguments.of("CREATE ROLE other WITH PASSWORD = 'p'", "CREATE ON ALL ROLES"),
                Arguments.of("ALTER ROLE bob WITH PASSWORD = 'p'", "ALTER ON ROLE bob"),
                Arguments.of("ALTER ROLE ann WITH LOGIN = true", "ALTER ON ALL ROLES"),
                Arguments.of("DROP ROLE bob", "DROP ON ROLE bob"),
                Arguments.of("GRANT staff TO ann", "AUTHORIZE ON ROLE staff"),
                Arguments.of("REVOKE club FROM bob", "AUTHORIZE ON ALL ROLES"),
                Arguments.of("GRANT AUTHORIZE ON ks.t TO bob", "AUTHORIZE ON ks.t"),
                Arguments.of("REVOKE AUTHORIZE ON ks.t FROM bob", "AUTHORIZE ON KEYSPACE ks"),
                Arguments.of("LIST ROLES OF bob", "DESCRIBE ON ROLE bob"),
                Arguments.of("LIST ALL PERMISSIONS", "DESCRIBE ON ALL ROLES"));
    }

    @Test
    void everyKindOfStatementIsEitherGuardedOrKnownToBeOpen() {
        Stream<Class<?>> tried = Stream.concat(
                        guarded().map(each -> (String) each.get()[0]),
                        Stream.concat(OPEN.stream(), FOR_SUPERUSERS.stream()))
                .map(cql -> Parsed.of(cql).statement().getClass());

        assertThat(tried).containsAll(kindsOf(Statement.class).toList());
    }

    @ParameterizedTest
    @MethodSource("guarded")
    void aStatementIsRefusedWithEveryOtherPermissionAndRunsWithItsOwn(String cql, String needed) {
        String others = Stream.of(Permission.values())
                .map(Permission::name)
                .filter(permission -> !needed.startsWith(permission))
                .collect(Collectors.joining(", "));
        List<String> everywhere = List.of(others + " ON ALL KEYSPACES", others + " ON ALL ROLES");
        everywhere.forEach(grant -> users.run(Users.ROOT, "GRANT " + grant + " TO ann"));
        Bytes prepared = users.prepare(Users.ROOT, cql);
        Metadata before = users.metadata();

        assertRefused(() -> users.run("ann", cql));
        assertRefused(() -> users.await(() -> users.session("ann").execute(prepared, Client.PLAIN)));
        assertRefused(() -> users.await(() -> users.session("ann")
                .traced(InetAddress.getLoopbackAddress())
                .session()
                .query(cql, Client.PLAIN)));
        assertRefused(() -> users.await(() -> users.anonymous().query(cql, Client.PLAIN)));
        assertThat(users.metadata()).isEqualTo(before);
        assertThat(users.writes()).isZero();

        everywhere.forEach(grant -> users.run(Users.ROOT, "REVOKE " + grant + " FROM ann"));
        users.run(Users.ROOT, "GRANT " + needed + " TO ann");
        assertThatNoException().isThrownBy(() -> users.run("ann", cql));
    }

    @Test
    void onlyASuperuserChangesWorkloadGroups() {
        users.run(Users.ROOT, "GRANT ALL ON ALL KEYSPACES TO ann");
        users.run(Users.ROOT, "GRANT ALL ON ALL ROLES TO ann");
        for (String cql : FOR_SUPERUSERS) {
            assertRefused(() -> users.run("ann", cql));
            assertThatNoException().isThrownBy(() -> users.run(Users.ROOT, cql));
        }
    }

    @Test
    void whatDriversNeedIsOpenToEveryLoginButNotToADroppedRole() {
        List<String> open = Stream.concat(
                        OPEN.stream(),
                        Stream.of(
                                "SELECT * FROM system.local",
                                "SELECT * FROM system_schema.tables",
                                "SELECT * FROM system_virtual_schema.tables",
                                "SELECT * FROM system_traces.events WHERE session_id = now()"))
                .toList();
        open.forEach(cql -> users.run("ann", cql));

        users.run(Users.ROOT, "DROP ROLE ann");

        open.forEach(cql -> assertRefused(() -> users.run("ann", cql)));
        assertRefused(() -> users.prepare("ann", "SELECT missing FROM ks.t"));
    }

    @Test
    void aConditionWouldShowTheRowAndSoNeedsSelectToo() {
        users.run(Users.ROOT, "GRANT MODIFY ON ks.t TO ann");
        String write = "UPDATE ks.t SET v = 1 WHERE k = 1 IF v = 0";

        assertRefused(() -> users.run("ann", write));
        assertRefused(() -> users.run("ann", "BEGIN BATCH " + write + " APPLY BATCH"));
        users.run(Users.ROOT, "GRANT SELECT ON ks.t TO ann");
        assertThatNoException().isThrownBy(() -> users.run("ann", write));
    }

    @Test
    void aBatchWithOneForbiddenTableWritesNothing() {
        users.run(Users.ROOT, "CREATE TABLE ks.mine (k int PRIMARY KEY)");
        users.run(Users.ROOT, "GRANT MODIFY ON ks.mine TO ann");
        var allowed = new Batch.Text("INSERT INTO ks.mine (k) VALUES (1)", Values.NONE);
        String forbidden = "INSERT INTO ks.t (k) VALUES (1)";

        for (Batch.Item item : List.of(
                new Batch.Text(forbidden, Values.NONE),
                new Batch.Prepared(users.prepare("ann", forbidden), Values.NONE))) {
            assertRefused(() -> users.await(() ->
                    users.session("ann").batch(new Batch(Batch.Kind.LOGGED, List.of(allowed, item)), Client.PLAIN)));
        }
        assertRefused(() -> users.run("ann", "BEGIN BATCH " + allowed.cql() + "; " + forbidden + "; APPLY BATCH"));

        assertThat(users.writes()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "REVOKE SELECT ON ks.t FROM staff",
                "REVOKE staff FROM club",
                "REVOKE club FROM bob",
                "DROP ROLE staff",
                "DROP ROLE club",
                "DROP ROLE bob",
                "ALTER ROLE bob WITH LOGIN = false"
            })
    void aRightThatComesThroughNestedRolesEndsAtOnceOnAnOpenSession(String revocation) {
        users.run(Users.ROOT, "GRANT staff TO club");
        users.run(Users.ROOT, "GRANT SELECT ON ks.t TO staff");
        Bytes prepared = users.prepare("bob", "SELECT * FROM ks.t");
        users.await(() -> users.session("bob").execute(prepared, Client.PLAIN));

        users.run(Users.ROOT, revocation);

        assertRefused(() -> users.await(() -> users.session("bob").execute(prepared, Client.PLAIN)));
    }

    @Test
    void aSessionOfADroppedRoleDoesNotInheritFromItsNamesake() {
        users.run("ann", "USE ks");
        Stream.of("DROP ROLE ann", "CREATE USER ann WITH PASSWORD 'other' SUPERUSER")
                .forEach(cql -> users.run(Users.ROOT, cql));

        assertThatThrownBy(() -> users.run("ann", "SELECT * FROM t"))
                .isInstanceOfSatisfying(
                        CqlException.Unauthorized.class,
                        refusal -> assertThat(refusal.endsConnection()).isTrue());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE ROLE other WITH SUPERUSER = true",
                "ALTER ROLE bob WITH SUPERUSER = true",
                "ALTER USER ann SUPERUSER",
                "ALTER ROLE root WITH PASSWORD = 'mine'",
                "ALTER ROLE deputy WITH PASSWORD = 'mine'",
                "GRANT root TO ann",
                "GRANT deputy TO ann",
                "REVOKE root FROM deputy",
                "DROP ROLE root",
                "GRANT SELECT ON ks.t TO ann"
            })
    void noGrantLetsARoleRiseAboveWhatItWasGiven(String attempt) {
        Stream.of(
                        "CREATE USER deputy",
                        "GRANT root TO deputy",
                        "GRANT ALL ON ALL ROLES TO ann",
                        "GRANT AUTHORIZE ON ALL KEYSPACES TO ann")
                .forEach(cql -> users.run(Users.ROOT, cql));

        assertRefused(() -> users.run("ann", attempt));
    }

    private static void assertRefused(ThrowableAssert.ThrowingCallable request) {
        assertThatThrownBy(request).isInstanceOf(CqlException.Unauthorized.class);
    }

    private static Stream<Class<?>> kindsOf(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(PermissionsTest::kindsOf)
                : Stream.of(type);
    }
}
