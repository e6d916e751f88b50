package dev.ringfort.operator.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.admin.ManagedRole;
import dev.ringfort.admin.tls.Authority;
import dev.ringfort.admin.tls.Trust;
import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.Role;
import dev.ringfort.operator.resource.Specs;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PublishedLoginTest {
    private static final Map<String, String> FOR_APP = Map.of(Labels.PASSWORD_FOR, "app");

    private final List<ManagedRole> managed = new ArrayList<>();
    private Cluster cluster = Specs.cluster("shop", "datacenters: [{name: east, nodes: 1}, {name: west, nodes: 1}]");
    private Role role = Specs.role("app", "cluster: shop");
    private Trust trust = Authority.create(Instant.now()).trust();
    private Secret published;
    private Secret source;
    private String passwordInCluster;
    private int versions;

    @Test
    void aGeneratedPasswordIsPublishedBeforeItIsSetAndThenLeftAlone() {
        assertThat(settle()).containsExactly("Publish", "Manage");

        assertThat(Secrets.text(published))
                .containsOnlyKeys("host", "port", "datacenter", "username", "password", "ca.crt")
                .containsEntry("username", "app")
                .containsEntry("password", passwordInCluster)
                .containsEntry("datacenter", "east")
                .containsEntry("host", new Names("shop").datacenter("east") + ".data.svc")
                .containsEntry("ca.crt", trust.text());
        assertThat(passwordInCluster).hasSize(32);
        assertThat(published.hasOwnerReferenceFor(role)).isTrue();
        assertThat(settle()).isEmpty();
    }

    @Test
    void thePasswordOutlivesANewAuthorityAndNewGrantsButNotItsSecret() {
        settle();
        String first = passwordInCluster;

        trust = Authority.create(Instant.now()).trust();
        role = Specs.role(
                "app",
                "cluster: shop, grants: [{keyspace: '*', permissions: [SELECT]}, {keyspace: a, table: t, permissions: [ALL, DROP]}]");
        settle();
        assertThat(passwordInCluster).isEqualTo(first);
        assertThat(Secrets.text(published)).containsEntry("ca.crt", trust.text());
        assertThat(managed.getFirst().grants())
                .map(grant -> grant.permission() + " " + grant.keyspace() + " " + grant.table())
                .containsExactlyInAnyOrder(
                        "SELECT null null", "SELECT a t", "MODIFY a t", "ALTER a t", "DROP a t", "AUTHORIZE a t");

        published = null;
        settle();
        assertThat(passwordInCluster)
                .isNotEqualTo(first)
                .isEqualTo(Secrets.text(published).get("password"));
    }

    @Test
    void theUsersPasswordIsFollowedWithoutTheLineEndThatEchoAdds() {
        role = Specs.role("app", "cluster: shop, passwordSecretName: own");
        assertWaits("Secret own does not exist");
        source = secret(Map.of(Labels.PASSWORD_FOR, "another"), Map.of("password", "x"));
        assertWaits("kubectl label secret own ringfort.dev/password-for=app");
        source = secret(FOR_APP, Map.of("pass", "x"));
        assertWaits("needs the key 'password'");

        for (String password : List.of("first", "second")) {
            source = secret(FOR_APP, Map.of("password", password + "\n"));
            assertThat(settle()).containsExactly("Publish", "Manage");
            assertThat(passwordInCluster).isEqualTo(password);
        }

        role = Specs.role("app", "cluster: shop");
        settle();
        assertThat(passwordInCluster).hasSize(32);
    }

    @Test
    void aRoleLosesItsLoginAndGrantsAlsoWhileItsPasswordIsMissing() {
        source = secret(FOR_APP, Map.of("password", "leaked"));
        role = Specs.role(
                "app", "cluster: shop, passwordSecretName: own, grants: [{keyspace: a, permissions: [SELECT]}]");
        settle();

        source = null;
        role = Specs.role("app", "cluster: shop, passwordSecretName: own, login: false");

        ManagedRole.Wanted wanted = ((LoginStep.Manage) next()).role();
        assertThat(wanted.password()).isNull();
        assertThat(wanted.role().login()).isFalse();
        assertThat(wanted.role().grants()).isEmpty();
        managed.set(0, wanted.role());
        assertWaits("does not exist");
    }

    @Test
    void anEditedPasswordThatCannotWorkIsBlamedOnItsSecret() {
        settle();
        published =
                Secrets.holding(Optional.of(published), published.getMetadata(), Map.of("password", "x".repeat(80)));

        assertWaits("Secret app-login needs the key 'password'");
    }

    @Test
    void aRoleCanNeitherCopyNorTakeOverTheSuperuserNorOverwriteASecret() {
        source = secret(Labels.of("shop"), Map.of("password", "the superuser's"));
        role = Specs.role("app", "cluster: shop, passwordSecretName: shop-superuser");
        assertWaits("operator's own");

        managed.add(new ManagedRole("admin", "Cluster shop", "1", true, true, List.of()));
        role = Specs.role("app", "cluster: shop, name: admin");
        assertWaits("belongs to the resource Cluster shop");

        role = Specs.role("app", "cluster: shop");
        published = secret(Map.of(), Map.of("token", "somebody else's"));
        assertWaits("will not overwrite");
    }

    @Test
    void applicationsStayInTheirDatacenterUntilItIsGone() {
        settle();

        cluster = Specs.cluster("shop", "datacenters: [{name: west, nodes: 1}, {name: east, nodes: 1}]");
        assertThat(settle()).isEmpty();
        cluster = Specs.cluster("shop", "datacenters: [{name: east, nodes: 1, lost: true}, {name: west, nodes: 1}]");
        settle();
        assertThat(Secrets.text(published)).containsEntry("datacenter", "west");

        role = Specs.role("app", "cluster: shop, datacenter: north");
        assertWaits("no datacenter north");
    }

    private void assertWaits(String words) {
        assertThat(next())
                .isInstanceOfSatisfying(
                        LoginStep.Wait.class,
                        wait -> assertThat(wait.finding().message()).contains(words));
    }

    @CanIgnoreReturnValue
    private List<String> settle() {
        List<String> taken = new ArrayList<>();
        for (LoginStep step = next(); !(step instanceof LoginStep.Settled); step = next()) {
            taken.add(step.getClass().getSimpleName());
            assertThat(taken).hasSizeLessThan(5);
            if (step instanceof LoginStep.Publish(Secret secret)) {
                published = secret;
                published.getMetadata().setResourceVersion(Integer.toString(++versions));
            } else if (step instanceof LoginStep.Manage(var wanted)) {
                managed.clear();
                managed.add(wanted.role());
                passwordInCluster = wanted.password();
            }
        }
        return taken;
    }

    private LoginStep next() {
        var found = new PublishedLogin.Found(
                Optional.ofNullable(published),
                role.getSpec().passwordSecretName(),
                Optional.ofNullable(source).filter(_ -> role.getSpec().passwordSecretName() != null));
        return PublishedLogin.of(role, cluster).next(found, trust, Optional.of(managed));
    }

    private static Secret secret(Map<String, String> labels, Map<String, String> entries) {
        return Secrets.holding(
                Optional.empty(),
                new ObjectMetaBuilder().withName("own").withLabels(labels).build(),
                entries);
    }
}
