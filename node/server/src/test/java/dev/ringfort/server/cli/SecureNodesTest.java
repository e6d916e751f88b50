package dev.ringfort.server.cli;

import static dev.ringfort.server.cli.Invocation.ringfort;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.ClientSecurity;
import dev.ringfort.admin.tls.Credentials;
import dev.ringfort.server.node.TestServers;
import dev.ringfort.server.tls.CredentialsFolder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Certificates and logins as a user without Kubernetes meets them. */
class SecureNodesTest {
    private static final String ONE = "127.0.125.82";
    private static final String TWO = "127.0.125.83";
    private static final Map<String, String> SUPERUSER =
            Map.of("RINGFORT_SUPERUSER", "root", "RINGFORT_SUPERUSER_PASSWORD", " hunter2 ");
    private static final String SCHEMA = """
            CREATE KEYSPACE app WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2};
            CREATE TABLE app.t (k int PRIMARY KEY, v text);
            CREATE USER ann WITH PASSWORD 'anns';
            GRANT SELECT ON app.t TO ann;
            """;

    @TempDir
    Path folder;

    @Test
    void beyondLoopbackANodeRefusesToStartAndNamesTheCommand() {
        ringfort("node", "--data", folder.resolve("data"), "--listen", "192.0.2.1")
                .failsWith(1, "ringfort credentials DIR");
        new Invocation(SUPERUSER, "", "node", "--data", folder.resolve("data"), "--listen", "192.0.2.1")
                .failsWith(1, "ringfort credentials DIR");

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void twoVariablesTurnLoginsOnForGood() {
        try (var _ = new Invocation(SUPERUSER, "", node(ONE)).serving(ONE)) {
            new Invocation(SUPERUSER, "", "shell", ONE, "-e", "CREATE USER ann WITH PASSWORD 'anns'").succeeds();
            new Invocation(SUPERUSER, "", "admin", "-h", ONE, "status").succeeds();
        }

        try (var _ = ringfort(node(ONE)).serving(ONE)) {
            ringfort("shell", ONE, "-e", "LIST ROLES").failsWith(1, "needs a login");
            ringfort("admin", "-h", ONE, "status").failsWith(1, "superuser's login");
            ringfort("shell", ONE, "-u", "ann", "-e", "LIST ROLES").failsWith(2, "--password-file");
            as("ann", "wrong", "shell", ONE, "-e", "LIST ROLES").failsWith(1, ":9042: Provided username");
            ringfort("admin", "-h", ONE, "--credentials", credentials("keys"), "status")
                    .failsWith(1, "no TLS with");
            assertThat(as("ann", "anns", "shell", ONE, "-e", "LIST ROLES").succeeds())
                    .contains("ann")
                    .doesNotContain("root");
            as("ann", "anns", "admin", "-h", ONE, "status").failsWith(1, "ann is none");
        }
    }

    @Test
    void oneCommandSecuresAClusterAndRenewsItWhileItServes() throws Exception {
        Path keys = credentials("keys");
        Path client = Files.createDirectory(folder.resolve("client"));
        Files.copy(keys.resolve("ca.crt"), client.resolve("ca.crt"));
        Files.writeString(client.resolve("username"), "\uFEFFann\r\n");
        Files.writeString(client.resolve("password"), "anns\r\n");
        assertThat(Files.getPosixFilePermissions(keys.resolve("tls.key")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));

        try (var _ = ringfort(node(ONE, "--credentials", keys)).serving(ONE)) {
            try (var _ =
                    ringfort(node(TWO, "--credentials", keys, "--seeds", ONE)).serving(TWO)) {
                String large = "INSERT INTO app.t (k, v) VALUES (1, '" + "x".repeat(1 << 20) + "')";
                ringfort("shell", TWO, "--credentials", keys, "-e", SCHEMA + "CONSISTENCY ALL;" + large)
                        .succeedsWithWarnings();
                ringfort("shell", ONE, "-e", "LIST ROLES").failsWith(1, "needs TLS");
                ringfort("shell", ONE, "--credentials", credentials("other"), "-e", "LIST ROLES")
                        .failsWith(1, "no TLS with");
                ringfort("shell", ONE, "--credentials", client, "-e", "TRUNCATE app.t")
                        .failsWith(1, "no MODIFY permission");

                ringfort("credentials", keys, "--new-authority").succeeds();
                awaitLoaded(keys, ONE);
                awaitLoaded(keys, TWO);

                assertThat(ringfort("shell", TWO, "--credentials", client, "-e", "CONSISTENCY ALL; SELECT k FROM app.t")
                                .succeedsWithWarnings())
                        .contains("(1 row");
            }
            assertThat(ringfort("shell", ONE, "--credentials", client, "-e", "LIST ROLES")
                            .succeeds())
                    .contains("ann");
        }
    }

    @Test
    void aNodeKeepsItsCertificatesWhileItsFolderIsBrokenAndLetsItsOwnerBackIn() throws Exception {
        Path keys = credentials("keys");
        Path mounted = Files.createDirectory(folder.resolve("mounted"));
        for (String file : Credentials.FILES) {
            Files.copy(keys.resolve(file), mounted.resolve(file));
        }

        Files.copy(keys.resolve("username"), mounted.resolve("username"));
        try (var _ = ringfort(node(ONE, "--credentials", mounted)).serving(ONE)) {
            ringfort("shell", ONE, "--credentials", mounted, "-e", "LIST ROLES")
                    .failsWith(2, "password of admin is missing");
            ringfort("credentials", keys).succeeds();
            Files.copy(keys.resolve("tls.key"), mounted.resolve("tls.key"), StandardCopyOption.REPLACE_EXISTING);

            Files.delete(keys.resolve("password"));
            new Invocation(Map.of(), "fresh\n", "admin", "-h", ONE, "--credentials", keys, "resetsuperuser", "root")
                    .succeeds();
            assertThat(as("root", "fresh", "shell", ONE, "--credentials", keys, "-e", "LIST ROLES")
                            .succeeds())
                    .contains("root");
            as("root", "wrong", "admin", "-h", ONE, "--credentials", keys, "status")
                    .failsWith(1, "incorrect");

            Files.copy(keys.resolve("tls.crt"), mounted.resolve("tls.crt"), StandardCopyOption.REPLACE_EXISTING);
            awaitLoaded(keys, ONE);
        }
    }

    @Test
    void mistakesAreNamedAndNoPasswordIsRepeated() throws IOException {
        Path keys = credentials("keys");
        for (List<String> line : List.of(
                List.of("shell", "-u", "ann", "-p", "hunter2"),
                List.of("shell", "--password", "hunter2", "-e", "LIST ROLES"),
                List.of("shell", "--password=hunter2"),
                List.of("admin", "-u", "ann", "-pw", "hunter2", "status"),
                List.of("admin", "resetsuperuser", "root", "hunter2"),
                List.of("dev", "--superuser-password", "hunter2"))) {
            Invocation refused = ringfort(line.toArray());
            refused.failsWith(2, "no option takes a password");
            assertThat(refused.err()).doesNotContain("hunter2");
        }
        new Invocation(Map.of("RINGFORT_SUPERUSER", "root"), "", node(ONE)).failsWith(2, "set both");
        ringfort(node(ONE, "--credentials", folder.resolve("missing"))).failsWith(1, "is not a folder");
        ringfort("credentials", keys, "--host", "a b").failsWith(2, "neither a DNS name nor an address");

        Files.delete(keys.resolve("authority.pem"));
        ringfort("credentials", keys).failsWith(2, "would shut out every node");
        Files.writeString(keys.resolve("ca.crt"), Files.readString(keys.resolve("ca.crt")), StandardCharsets.UTF_16);
        ringfort(node(ONE, "--credentials", keys)).failsWith(1, "ca.crt is not UTF-8");
    }

    @Test
    void namesAndAddressesOutliveARenewal() {
        Path keys = folder.resolve("keys");
        ringfort("credentials", keys, "--host", "db.example.com,192.0.2.7").succeeds();
        ringfort("credentials", keys).succeeds();

        assertThat(new CredentialsFolder(keys)
                        .parse(Credentials.FILES, Credentials::parse)
                        .hosts())
                .containsExactly("db.example.com", "192.0.2.7");
    }

    private Path credentials(String name) {
        Path keys = folder.resolve(name);
        String said = ringfort("credentials", keys).succeeds();
        assertThat(said)
                .doesNotContain(new CredentialsFolder(keys).line("password").orElseThrow());
        return keys;
    }

    private Object[] node(String address, Object... more) {
        return Stream.concat(
                        Stream.of("node", "--data", folder.resolve(address), "--listen", address, "--memory", "256Mi"),
                        Stream.of(more))
                .toArray();
    }

    private static Invocation as(String role, String password, Object... arguments) {
        return new Invocation(Map.of("RINGFORT_USERNAME", role, "RINGFORT_PASSWORD", password), "", arguments);
    }

    private static void awaitLoaded(Path keys, String node) {
        Credentials wanted = new CredentialsFolder(keys).parse(Credentials.FILES, Credentials::parse);
        try (var admin =
                new AdminClient(AdminClient.Timeouts.DEFAULT, new ClientSecurity(wanted.context(List.of()), null))) {
            await().atMost(TestServers.PATIENCE)
                    .until(() -> wanted.fingerprint()
                            .equals(admin.node(new InetSocketAddress(node, 7080))
                                    .credentials()));
        }
    }
}
