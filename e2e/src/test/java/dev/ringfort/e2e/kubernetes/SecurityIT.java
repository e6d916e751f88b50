package dev.ringfort.e2e.kubernetes;

import static dev.ringfort.e2e.kubernetes.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import dev.ringfort.admin.Account;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.ClientSecurity;
import dev.ringfort.admin.Ring;
import dev.ringfort.e2e.program.Program;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The smallest example, as strangers and as an application meet it. Each test goes on from where the one before it left off. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SecurityIT {
    private static final String CHOSEN = "it's \"chosen\" $(by) hand";

    @RegisterExtension
    final Scenario scenario = new Scenario("security");

    private final Resource cluster = Resource.cluster(scenario, "trial");
    private final Resource client = Resource.role(scenario, "trial-client");

    @Test
    @Order(1)
    void anApplicationPodWorksFromItsRolesSecretAlone() {
        scenario.kubectl("apply", "-f", "crds/examples/single-node.yaml").run();
        cluster.awaitReady();
        Resource.keyspace(scenario, "scratch").awaitReady();
        client.awaitReady();

        runPod("application", "trial-client-login", """
                shell, $(HOST), -e, "CREATE TABLE scratch.t (k int PRIMARY KEY, v text); \
                INSERT INTO scratch.t (k, v) VALUES (1, 'from a pod'); SELECT v FROM scratch.t"\
                """);

        String phase = await("the application ends")
                .until(() -> pod("application").getStatus().getPhase(), List.of("Succeeded", "Failed")::contains);
        assertThat(log("application")).contains("from a pod");
        assertThat(phase).isEqualTo("Succeeded");
    }

    @Test
    @Order(2)
    void aClientWithoutTlsOrWithoutAPasswordIsRefused() throws IOException {
        Login login = login();

        assertRefused(
                Application.builder("datacenter1", List.of(node()))
                        .withAuthCredentials(
                                login.account().username(), login.account().password()),
                "needs TLS");
        assertRefused(
                Application.builder("datacenter1", List.of(node())).withSslContext(login.tls()),
                "requires authentication");
        for (String guess : List.of("cassandra", "admin")) {
            assertThat(login.with("username", guess).with("password", guess).tryAt(node()))
                    .get()
                    .asString()
                    .contains("incorrect");
        }
    }

    @Test
    @Order(3)
    void theAdminApiIsOnlyForTheSuperuser() throws AdminException {
        Login superuser = Login.of(scenario, "trial-superuser");

        assertThatThrownBy(() -> ring(new ClientSecurity(superuser.tls(), null)))
                .hasMessageContaining("needs a superuser's login");
        assertThatThrownBy(() -> ring(new ClientSecurity(superuser.tls(), login().account())))
                .hasMessageContaining("is none");
        assertThat(Program.of(
                                "curl",
                                "--noproxy",
                                "*",
                                "--fail",
                                "http://" + node().getStatus().getPodIP() + ":7080/v1/ring")
                        .attempt()
                        .exitCode())
                .isNotZero();
        assertThat(ring(new ClientSecurity(superuser.tls(), superuser.account()))
                        .members())
                .hasSize(1);
    }

    @Test
    @Order(4)
    void aNodeOfAnotherClusterIsRefused() throws AdminException {
        Resource other = Resource.cluster(scenario, "other");
        other.apply("datacenters: [{name: datacenter1, nodes: 1}], paused: true");
        other.awaitReason("Paused");
        await("the other cluster has its certificates")
                .until(() -> scenario.client()
                                .secrets()
                                .inNamespace(scenario.namespace())
                                .withName("other-tls")
                                .get()
                        != null);
        // It trusts this cluster, so that it is this cluster that has to refuse.
        Login theirs = Login.of(scenario, "other-tls");
        scenario.client()
                .resource(new SecretBuilder()
                        .withNewMetadata()
                        .withNamespace(scenario.namespace())
                        .withName("stranger")
                        .endMetadata()
                        .withStringData(theirs.with(
                                        "ca.crt",
                                        theirs.entries().get("ca.crt")
                                                + login().entries().get("ca.crt"))
                                .entries())
                        .addToStringData("host", login().entries().get("host"))
                        .build())
                .create();

        runPod(
                "stranger",
                "stranger",
                "node, --data, /tmp/data, --listen, $(ADDRESS), --seeds, $(HOST), --memory, 256Mi");

        await("the node refuses it")
                .until(
                        () -> log(node().getMetadata().getName()),
                        log -> log.contains(
                                "No link with " + pod("stranger").getStatus().getPodIP()));
        Login superuser = Login.of(scenario, "trial-superuser");
        assertThat(ring(new ClientSecurity(superuser.tls(), superuser.account()))
                        .members())
                .hasSize(1);
        scenario.client().resource(pod("stranger")).withGracePeriod(0).delete();
    }

    @Test
    @Order(5)
    void anEditOfARoleReachesOpenConnectionsAndItsDeletionEndsTheLogin() throws IOException {
        Resource reader = Resource.role(scenario, "reader");
        scenario.kubectl("create", "secret", "generic", "chosen", "--from-file=password=/dev/stdin")
                .reading(CHOSEN + "\n")
                .run();
        reader.apply(
                "cluster: trial, name: \"O'Brien; --\", passwordSecretName: chosen, grants: [{keyspace: scratch, table: t, permissions: [SELECT]}]");
        reader.awaitReason("SecretUnusable");
        scenario.kubectl("label", "secret", "chosen", "ringfort.dev/password-for=reader")
                .run();
        reader.awaitReady();
        Login login = Login.of(scenario, "reader-login");
        assertThat(login.account()).isEqualTo(new Account("O'Brien; --", CHOSEN));

        try (CqlSession session = Application.connect("datacenter1", List.of(node()), login)) {
            assertThat(session.execute("SELECT v FROM scratch.t")).hasSize(1);
            assertThatThrownBy(() -> session.execute("TRUNCATE scratch.t")).isInstanceOf(UnauthorizedException.class);

            reader.patch("grants: []");
            reader.awaitReady();
            assertThatThrownBy(() -> session.execute("SELECT v FROM scratch.t"))
                    .hasMessageContaining("no SELECT permission");
        }

        reader.delete();
        await("the role is dropped").until(() -> login.tryAt(node()).isPresent());
    }

    @Test
    @Order(6)
    void aWorkloadGroupOfTheSpecHasARolesReadsCachedAndCqlCannotAlterIt() {
        String uid = node().getMetadata().getUid();
        try (CqlSession session = Application.connect("datacenter1", List.of(node()), login());
                CqlSession superuser =
                        Application.connect("datacenter1", List.of(node()), Login.of(scenario, "trial-superuser"))) {
            cluster.patch(
                    "workloadGroups: [{name: cached, queryConsistency: Weak, maxStaleness: 5m, roles: [trial-client]}]");
            cluster.awaitReady();

            assertThat(readsFromTheCache(session)).isFalse();
            assertThat(readsFromTheCache(session)).isTrue();
            assertThat(readsFromTheCache(superuser)).isFalse();
            assertThatThrownBy(() -> superuser.execute("ALTER WORKLOAD GROUP cached WITH query_consistency = 'Strong'"))
                    .hasMessageContaining("managed by the Kubernetes Cluster resource");

            cluster.patch("workloadGroups: null");
            cluster.awaitReady();
            assertThat(readsFromTheCache(session)).isFalse();
        }
        assertThat(node().getMetadata().getUid()).isEqualTo(uid);
    }

    @Test
    @Order(7)
    void aRoleInAnotherNamespaceDoesNotFindTheCluster() {
        scenario.kubectl("--namespace", "default", "apply", "-f", "-")
                .reading(client.manifest("cluster: trial"))
                .run();

        scenario.kubectl(
                        "--namespace",
                        "default",
                        "wait",
                        "roles.ringfort.dev/trial-client",
                        "--timeout=3m",
                        "--for=jsonpath={.status.conditions[0].reason}=ClusterNotFound")
                .run();

        assertThat(scenario.client().secrets().inNamespace("default").list().getItems())
                .isEmpty();
        scenario.kubectl("--namespace", "default", "delete", "roles.ringfort.dev/trial-client")
                .run();
    }

    @Test
    @Order(8)
    void anAuthorityStaysTrustedUntilTheOneAfterItsSuccessor() throws IOException {
        Login first = login();
        String uid = node().getMetadata().getUid();

        cluster.patch("security: {authorityGeneration: 1}");
        cluster.awaitReady();
        assertThat(first.tryAt(node())).isEmpty();

        cluster.patch("security: {authorityGeneration: 2}");
        cluster.awaitReady();
        assertThatThrownBy(() -> first.tryAt(node())).isInstanceOf(SSLHandshakeException.class);
        await("the Role's Secret follows")
                .ignoreException(SSLHandshakeException.class)
                .until(() -> login().tryAt(node()).isEmpty());
        assertThat(node().getMetadata().getUid()).isEqualTo(uid);
    }

    @Test
    @Order(9)
    void theUsersOwnSecretsTakeThePlaceOfTheOperators() throws IOException {
        Login generated = Login.of(scenario, "trial-superuser");
        String own = "security: {tlsSecretName: other-tls, superuserSecretName: chosen}";
        assertThatThrownBy(() -> cluster.patch(own)).hasMessageContaining("set spec.paused first");

        cluster.patch("paused: true");
        cluster.awaitReason("Paused");
        cluster.patch(own);
        cluster.patch("paused: false");
        cluster.awaitReady();

        Login trusting = generated.with(
                "ca.crt", Login.of(scenario, "other-tls").entries().get("ca.crt"));
        assertThat(trusting.with("password", CHOSEN).tryAt(node())).isEmpty();
        assertThat(trusting.tryAt(node())).get().asString().contains("incorrect");
    }

    @Test
    @Order(10)
    void noPasswordIsInALogAnEventAStatusOrAPodAndTheOperatorCannotListSecrets() {
        String operator = scenario.client()
                .pods()
                .inNamespace(Scenario.OPERATOR_NAMESPACE)
                .list()
                .getItems()
                .getFirst()
                .getMetadata()
                .getName();
        String everything = scenario.kubectl("get", "events,pods,statefulsets,ringfort,networkpolicies", "-o", "json")
                        .run()
                + log(node().getMetadata().getName())
                + scenario.kubectl("--namespace", Scenario.OPERATOR_NAMESPACE, "logs", operator)
                        .run();

        assertThat(everything)
                .contains("trial-nodes", "Wrote Secret trial-client-login")
                .doesNotContain("$(by) hand", login().account().password(), "PRIVATE KEY");
        String account = "system:serviceaccount:" + Scenario.OPERATOR_NAMESPACE + ":ringfort-operator";
        assertThat(scenario.kubectl("auth", "can-i", "list", "secrets", "--as", account)
                        .attempt()
                        .output())
                .startsWith("no");
        Resource.keyspace(scenario, "scratch").delete();
    }

    private static boolean readsFromTheCache(CqlSession session) {
        ByteBuffer cache = session.execute("SELECT v FROM scratch.t WHERE k = 1")
                .getExecutionInfo()
                .getIncomingPayload()
                .get("cache");
        return StandardCharsets.UTF_8.encode("hit").equals(cache);
    }

    private static void assertRefused(CqlSessionBuilder builder, String words) {
        assertThatThrownBy(() -> builder.build().close())
                .isInstanceOf(AllNodesFailedException.class)
                .hasMessageContaining(words);
    }

    private Ring ring(ClientSecurity security) throws AdminException {
        return Shop.ring(node(), security);
    }

    private Login login() {
        return Login.of(scenario, "trial-client-login");
    }

    private Pod node() {
        return scenario.client()
                .pods()
                .inNamespace(scenario.namespace())
                .withLabel("ringfort.dev/cluster", "trial")
                .list()
                .getItems()
                .getFirst();
    }

    private Pod pod(String name) {
        return scenario.client()
                .pods()
                .inNamespace(scenario.namespace())
                .withName(name)
                .require();
    }

    private String log(String pod) {
        return scenario.client()
                .pods()
                .inNamespace(scenario.namespace())
                .withName(pod)
                .getLog();
    }

    /** Runs {@code ringfort} in a pod that is given one Secret and nothing else. */
    private void runPod(String name, String secret, String arguments) {
        scenario.apply("""
                apiVersion: v1
                kind: Pod
                metadata: {name: %1$s}
                spec:
                  restartPolicy: Never
                  automountServiceAccountToken: false
                  securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
                  volumes: [{name: login, secret: {secretName: %2$s}}, {name: tmp, emptyDir: {}}]
                  containers:
                    - name: main
                      image: %3$s
                      command: [/opt/ringfort/bin/ringfort, %4$s, --credentials, /login]
                      env:
                        - {name: HOST, valueFrom: {secretKeyRef: {name: %2$s, key: host}}}
                        - {name: ADDRESS, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
                      volumeMounts: [{name: login, mountPath: /login, readOnly: true}, {name: tmp, mountPath: /tmp}]
                      securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
                """.formatted(
                name, secret, node().getSpec().getContainers().getFirst().getImage(), arguments));
    }
}
