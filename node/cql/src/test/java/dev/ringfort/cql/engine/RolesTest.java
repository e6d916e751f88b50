package dev.ringfort.cql.engine;

import static dev.ringfort.cql.engine.Users.ROOT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ringfort.cluster.access.Grant;
import dev.ringfort.cluster.access.Permission;
import dev.ringfort.cluster.access.Resource;
import dev.ringfort.cluster.access.Role;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Session;
import java.net.InetAddress;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RolesTest {
    private static final String SECRET = "hunter2";

    private final Users users = new Users(
            "CREATE ROLE ann WITH PASSWORD = 'a' AND LOGIN = true AND ACCESS TO ALL DATACENTERS",
            "CREATE ROLE staff",
            "CREATE ROLE everyone",
            "GRANT staff TO ann",
            "GRANT everyone TO staff",
            "GRANT SELECT ON ks.t TO everyone",
            "GRANT MODIFY PERMISSION ON KEYSPACE ks TO ann");

    @Test
    void namesFoldToLowerCaseOnlyAsBareNamesOfRoles() {
        Stream.of(
                        "CREATE ROLE Bare",
                        "CREATE ROLE 'Text'",
                        "CREATE ROLE \"Quoted\"",
                        "CREATE USER Older",
                        "CREATE ROLE user")
                .forEach(cql -> users.run(ROOT, cql));

        assertThat(users.metadata().roles().byName()).containsKeys("bare", "Text", "Quoted", "Older", "user");
    }

    @Test
    void theNewKeywordsStillNameColumnsAndTables() {
        users.run(
                ROOT,
                "CREATE TABLE ks.users (user text PRIMARY KEY, password text, role text, all list<int>, login int)");
        users.run(ROOT, "INSERT INTO ks.users (user, password, all) VALUES ('a', 'b', [1])");

        assertThat(users.rows(ROOT, "SELECT password FROM ks.users WHERE user = 'a'"))
                .hasSize(1);
    }

    @Test
    void aRoleSeesOnlyItselfAndItsGroups() {
        assertThat(names(ROOT, "LIST ROLES")).containsExactly("ann", "everyone", "root", "staff");
        assertThat(names(ROOT, "LIST USERS")).containsExactly("ann", "root");
        assertThat(names(ROOT, "LIST ROLES OF ann NORECURSIVE")).containsExactly("ann", "staff");
        assertThat(names("ann", "LIST ROLES")).containsExactly("ann", "everyone", "staff");
        assertThat(names("ann", "LIST ROLES OF staff")).containsExactly("everyone", "staff");
        assertThat(names("ann", "LIST USERS")).containsExactly("ann");
    }

    @Test
    void permissionsAreListedThroughGroupsAndParents() {
        assertThat(users.rows("ann", "LIST ALL PERMISSIONS OF ann"))
                .satisfiesExactly(
                        row -> assertThat(row).contains("ann", "<keyspace ks>", "MODIFY"),
                        row -> assertThat(row).contains("everyone", "<table ks.t>", "SELECT"));
        assertThat(names(ROOT, "LIST ALL ON ks.t")).containsExactly("ann", "everyone");
        assertThat(names(ROOT, "LIST ALL ON ks.t NORECURSIVE")).containsExactly("everyone");
        assertThat(users.run(ROOT, "LIST DROP ON ks.t")).isEqualTo(Result.DONE);
    }

    @Test
    void systemAuthShowsTheRolesButNoHash() {
        assertThat(users.rows(ROOT, "SELECT * FROM system_auth.roles WHERE role = 'ann'"))
                .singleElement()
                .asString()
                .contains("staff")
                .doesNotContain("hash");
        assertThat(names(ROOT, "SELECT member FROM system_auth.role_members WHERE role = 'staff'"))
                .containsExactly("ann");
        assertThat(users.rows(ROOT, "SELECT * FROM system_auth.role_permissions WHERE role = 'everyone'"))
                .singleElement()
                .asString()
                .contains("data/ks/t", "SELECT");
    }

    @Test
    void everybodyMayChangeTheirOwnPassword() {
        Role.Entry before = role("ann").entry();

        users.run("ann", "ALTER ROLE ann WITH PASSWORD = 'b'");

        assertThat(role("ann").entry().hash()).isNotEqualTo(before.hash());
        assertThat(role("ann").entry().isOpen()).isTrue();
    }

    @Test
    void aCreatorMayUseWhatItCreatedButGainsNothingByIfNotExists() {
        users.run(ROOT, "GRANT CREATE ON KEYSPACE ks TO ann");

        users.run("ann", "CREATE TABLE ks.own (k int PRIMARY KEY)");
        users.run("ann", "CREATE TABLE IF NOT EXISTS ks.t (k int PRIMARY KEY)");

        assertThat(role("ann").grants())
                .contains(new Grant(Resource.ofTable("ks", "own"), Permission.DROP))
                .noneMatch(grant -> grant.resource().equals(Resource.ofTable("ks", "t")));
    }

    @Test
    void grantsGoWithWhatTheyAreOnButOutliveATruncate() {
        users.run(ROOT, "GRANT ALTER ON ROLE staff TO everyone");
        users.run(ROOT, "TRUNCATE ks.t");
        assertThat(role("everyone").grants()).hasSize(2);

        users.run(ROOT, "DROP TABLE ks.t");
        users.run(ROOT, "DROP ROLE staff");
        assertThat(role("everyone").grants()).isEmpty();
        assertThat(role("ann").memberOf()).isEmpty();

        users.run(ROOT, "DROP KEYSPACE ks");
        assertThat(role("ann").grants()).isEmpty();
    }

    @Test
    void aRoleThatAResourceManagesKeepsItsGrantsAndRefusesCql() {
        users.change(roles -> roles.with(role("everyone").ownedBy(new Role.Owner("Role everyone", "1"))));

        users.run(ROOT, "DROP TABLE ks.t");

        assertThat(role("everyone").grants()).hasSize(1);
        for (String cql : List.of(
                "DROP ROLE everyone",
                "ALTER ROLE everyone WITH LOGIN = true",
                "GRANT ALL ON ALL KEYSPACES TO everyone")) {
            assertThatThrownBy(() -> users.run(ROOT, cql)).hasMessageContaining("resource Role everyone");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            CREATE ROLE ann                                  | already exists
            CREATE ROLE ''                                   | 1 to 256
            CREATE ROLE x WITH PASSWORD = ''                 | cannot be used: it is empty
            CREATE ROLE x WITH HASHED PASSWORD = 'zz'        | bcrypt
            ALTER ROLE ann                                   | changes nothing
            ALTER ROLE nobody WITH LOGIN = true              | doesn't exist
            ALTER ROLE root WITH LOGIN = false               | No superuser
            DROP ROLE nobody                                 | doesn't exist
            DROP ROLE root                                   | cannot drop itself
            GRANT ann TO everyone                            | ann is a member of everyone
            GRANT everyone TO ann                            | ann is a member of everyone
            GRANT ann TO ann                                 | ann is a member of ann
            REVOKE everyone FROM ann                         | not a member
            GRANT SELECT ON ks.missing TO ann                | <table ks.missing> doesn't exist
            GRANT SELECT ON system.missing TO ann            | doesn't exist
            GRANT SELECT ON ks.t TO nobody                   | doesn't exist
            GRANT SELECT ON t TO ann                         | No keyspace
            LIST ALL ON KEYSPACE missing                     | doesn't exist
            """)
    void aMistakeIsNamedAndChangesNothing(String cql, String words) {
        Roles before = users.metadata().roles();

        assertThatThrownBy(() -> users.run(ROOT, cql))
                .isInstanceOf(CqlException.Invalid.class)
                .hasMessageContaining(words);

        assertThat(users.metadata().roles()).isEqualTo(before);
    }

    @Test
    void rolesAreStoredWhole() {
        users.change(roles -> roles.with(role("staff").ownedBy(new Role.Owner("Role staff", "7"))));

        assertThat(Metadata.fromBytes(users.metadata().toBytes()).roles())
                .isEqualTo(users.metadata().roles());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE ROLE x WITH PASSWORD = 'hunter2'",
                "alter /* it */ user ann with password $$hunter2$$",
                "CREATE ROLE x WITH PASSWORD 'hunter2'",
                "CREATE ROLE x WITH PASSWORD = hunter2",
                "CREATE ROLE x WITH PASSWORD = \"hunter2\"",
                "CREATE ROLE x WITH PASSWORD = 'it'hunter2'x'",
                "CREATE ROLE x WITH PASWORD = 'hunter2'",
                "CREATE USER x 'hunter2'",
                "LOGIN x 'hunter2'",
                "creat user x password 'hunter2'",
                "alter x set password = 'hunter2'",
                "CRATE ROLE x WITH PASSWORD = 'hunter2'",
                "ALTER ROL x WITH PASSWORD = 'hunter2'",
                "CREATE ROLE x WITH HASHED PASSWORD = 'hunter2'",
                "CREATE ROLE x WITH PASSWORD = 'a' AND PASSWORD = 'hunter2'",
                "BEGIN BATCH CREATE ROLE x WITH PASSWORD = 'hunter2' APPLY BATCH"
            })
    void aPasswordIsInNoErrorAndNoTraceHoweverTheStatementIsMistyped(String cql) {
        InetAddress client = InetAddress.getLoopbackAddress();
        Session root = users.session(ROOT);

        Stream<Throwable> errors = Stream.of(
                catchThrowable(
                        () -> users.await(() -> root.traced(client).session().query(cql, Client.PLAIN))),
                catchThrowable(
                        () -> users.await(() -> root.traced(client).session().prepare(cql, null))),
                catchThrowable(() -> users.await(
                        () -> root.traced(client).session().execute(users.prepare(ROOT, cql), Client.PLAIN))));

        assertThat(errors.filter(Objects::nonNull))
                .allSatisfy(error ->
                        assertThat(error).isInstanceOf(CqlException.class).hasMessageNotContaining(SECRET));
        for (String table : List.of("sessions", "events")) {
            assertThat(users.rows(ROOT, "SELECT JSON * FROM system_traces." + table))
                    .isNotEmpty()
                    .noneMatch(row -> row.contains(SECRET));
        }
    }

    private Role role(String name) {
        return users.metadata().roles().find(name).orElseThrow();
    }

    private List<String> names(String role, String cql) {
        return users.rows(role, cql).stream()
                .map(row -> row.replaceAll("^\\W*(\\w+).*", "$1"))
                .toList();
    }
}
