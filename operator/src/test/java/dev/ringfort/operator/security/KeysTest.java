package dev.ringfort.operator.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.admin.tls.Authority;
import dev.ringfort.admin.tls.Credentials;
import dev.ringfort.admin.tls.Trust;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.Specs;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class KeysTest {
    private static final String NODES = "datacenters: [{name: east, nodes: 1}]";

    private final Map<String, Secret> secrets = new HashMap<>();
    private Cluster cluster = Specs.cluster("shop", NODES);
    private Instant now = Instant.now();
    private boolean loadedEverywhere = true;

    @Test
    void aNewClusterGetsAnAuthorityAndCertificatesThatNothingOwnsAndThenNoMoreWrites() {
        assertThat(settle()).containsExactly("shop-ca", "shop-tls");

        assertThat(secrets.values())
                .allSatisfy(secret ->
                        assertThat(secret.getMetadata().getOwnerReferences()).isEmpty());
        assertThat(secrets.get("shop-tls").getData()).containsOnlyKeys("ca.crt", "tls.crt", "tls.key");
        assertThat(credentials().hosts()).contains("shop-cql", "*.data.svc", "*.shop-peers.data.svc.cluster.local");
        assertThat(settle()).isEmpty();
    }

    @Test
    void overDecadesEveryCertificateHasMonthsLeftAndTheLastAuthorityIsStillTrusted() {
        settle();
        Set<X509Certificate> authorities = new HashSet<>();

        for (int month = 0; month < 25 * 12; month++) {
            X509Certificate before = credentials().trust().authorities().getFirst();
            now = now.plus(Duration.ofDays(30));
            settle();

            assertThat(credentials().validity().until()).isAfter(now.plus(Duration.ofDays(110)));
            assertThat(credentials().trust().authorities()).contains(before).hasSizeLessThan(3);
            authorities.add(before);
        }

        assertThat(authorities).hasSize(4);
    }

    @Test
    void aClusterThatWasAwayPastEveryEndGetsNewCertificates() {
        settle();
        now = now.plus(Duration.ofDays(5000));
        loadedEverywhere = false;

        assertThat(settle()).containsExactly("shop-ca", "shop-tls");
        assertThat(credentials().validity().until()).isAfter(now);
    }

    @Test
    void aRaisedGenerationRenewsOnceAndALoweredOneNever() {
        settle();

        edit("certificateGeneration: 1");
        assertThat(settle()).containsExactly("shop-tls");
        edit("certificateGeneration: 1, authorityGeneration: 5");
        assertThat(settle()).containsExactly("shop-ca", "shop-tls");
        edit("");
        assertThat(settle()).isEmpty();
    }

    @Test
    void anAuthorityIsNotReplacedWhileANodeLacksTheCurrentOne() {
        settle();
        edit("authorityGeneration: 1");

        loadedEverywhere = false;
        assertThat(settle()).isEmpty();
        loadedEverywhere = true;
        assertThat(settle()).containsExactly("shop-ca", "shop-tls");
    }

    @Test
    void lostCertificatesAreMadeAgainButALostAuthorityIsReported() {
        settle();
        Trust trust = credentials().trust();

        secrets.remove("shop-tls");
        assertThat(settle()).containsExactly("shop-tls");
        assertThat(credentials().trust()).isEqualTo(trust);

        secrets.remove("shop-ca");
        assertThat(settle()).isEmpty();
        assertThat(keys().trouble().orElseThrow().message()).contains("shop-ca is gone");
    }

    @Test
    void aSecretThatOnlyHasTheNameIsNotOverwritten() {
        settle();
        secrets.get("shop-tls").getMetadata().setLabels(Map.of());
        edit("certificateGeneration: 1");

        assertThat(settle()).isEmpty();
        assertThat(keys().trouble().orElseThrow().message()).contains("shop-tls", "will not overwrite");
    }

    @Test
    void theUsersOwnSecretIsCheckedAndNeverWritten() {
        edit("tlsSecretName: own, certificateGeneration: 1");
        assertThat(keys().trouble().orElseThrow().message()).contains("own", "does not exist");

        Map<String, String> files = new HashMap<>(
                Authority.create(now).issue(List.of(), Duration.ofDays(1), now).files());
        ObjectMeta own = new ObjectMetaBuilder().withName("own").build();
        secrets.put("own", Secrets.holding(Optional.empty(), own, files));
        assertThat(keys().trouble()).isEmpty();
        assertThat(settle()).isEmpty();

        files.remove("ca.crt");
        secrets.put("own", Secrets.holding(Optional.empty(), own, files));
        assertThat(keys().trouble().orElseThrow().message()).isEqualTo("In Secret own, ca.crt is missing.");
    }

    private void edit(String security) {
        cluster = Specs.cluster("shop", NODES + ", security: {" + security + "}");
    }

    /** Gives the names of the Secrets that were written. */
    @CanIgnoreReturnValue
    private List<String> settle() {
        List<String> written = new ArrayList<>();
        for (var due = keys().due(now, loadedEverywhere); due.isPresent(); due = keys().due(now, loadedEverywhere)) {
            written.add(due.get().getMetadata().getName());
            secrets.put(written.getLast(), due.get());
            assertThat(written).hasSizeLessThan(5);
        }
        return written;
    }

    private Keys keys() {
        String tls =
                Objects.requireNonNullElse(cluster.getSpec().securitySettings().tlsSecretName(), "shop-tls");
        return new Keys(cluster, Optional.ofNullable(secrets.get("shop-ca")), Optional.ofNullable(secrets.get(tls)));
    }

    private Credentials credentials() {
        return keys().credentials().orElseThrow();
    }
}
