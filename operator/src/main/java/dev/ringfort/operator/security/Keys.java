package dev.ringfort.operator.security;

import static java.util.Objects.requireNonNullElse;

import dev.ringfort.admin.tls.Authority;
import dev.ringfort.admin.tls.Credentials;
import dev.ringfort.admin.tls.CredentialsException;
import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.Security;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's authority and its nodes' certificates, as they were read, and what should become of them. Both Secrets
 * have no owner, so they last as long as the volumes.
 *
 * @param tls the user's own Secret, if the spec names one
 */
public record Keys(Cluster cluster, Optional<Secret> authority, Optional<Secret> tls) {
    private static final Duration CERTIFICATE_LIFE = Duration.ofDays(365);
    private static final String GENERATION = "ringfort.dev/generation";

    public static Keys read(KubernetesClient client, Cluster cluster) {
        var names = new Names(cluster.getMetadata().getName());
        return new Keys(
                cluster,
                Secrets.find(client, cluster, names.authority()),
                Secrets.find(
                        client,
                        cluster,
                        requireNonNullElse(cluster.getSpec().securitySettings().tlsSecretName(), names.tls())));
    }

    /** What the nodes have, or are about to. */
    public Optional<Credentials> credentials() {
        try {
            return tls.map(Secrets::text).map(Credentials::parse);
        } catch (CredentialsException unreadable) {
            return Optional.empty();
        }
    }

    /**
     * The one Secret that is to be written next.
     *
     * @param loadedEverywhere whether every running node has the current certificates. One that was two authorities
     *     behind would be shut out
     */
    public Optional<Secret> due(Instant now, boolean loadedEverywhere) {
        if (spec().tlsSecretName() != null || trouble().isPresent()) {
            return Optional.empty();
        }
        if (authority.isEmpty()) {
            return Optional.of(holding(Authority.create(now)));
        }
        Authority current = Authority.parse(Secrets.text(authority.get()));
        Optional<Credentials> issued =
                credentials().filter(found -> found.trust().equals(current.trust()));
        boolean mayReplace = (issued.isPresent() && loadedEverywhere)
                || now.isAfter(current.validity().until());
        if (mayReplace && (current.validity().isDue(now) || isBehind(authority, spec().authorityGeneration()))) {
            return Optional.of(holding(current.successor(now)));
        }
        if (issued.isEmpty() || issued.get().validity().isDue(now) || isBehind(tls, spec().certificateGeneration())) {
            Credentials next =
                    current.issue(names().hosts(cluster.getMetadata().getNamespace()), CERTIFICATE_LIFE, now);
            return Optional.of(
                    Secrets.holding(tls, metadata(names().tls(), tls, spec().certificateGeneration()), next.files()));
        }
        return Optional.empty();
    }

    /** What only the user can put right. */
    public Optional<Finding> trouble() {
        String given = spec().tlsSecretName();
        if (given != null) {
            return tls.isEmpty()
                    ? Optional.of(Reason.SECRET_UNUSABLE.because(
                            "Secret %s, which spec.security.tlsSecretName names, does not exist.", given))
                    : unreadable(tls.get(), files -> Credentials.parse(files).context(List.of()));
        }
        return Stream.concat(authority.stream(), tls.stream())
                .filter(secret -> !Labels.carries(secret, Labels.of(names().cluster())))
                .findFirst()
                .map(secret -> Secrets.foreign(secret.getMetadata().getName()))
                .or(() -> authority.flatMap(secret -> unreadable(secret, Authority::parse)))
                .or(() -> tls.filter(_ -> authority.isEmpty())
                        .map(_ -> Reason.SECRET_UNUSABLE.because(
                                "Secret %s is gone, so the certificates cannot be renewed. Restore it; or delete Secret %s too, after which every client needs the new ca.crt.",
                                names().authority(), names().tls())));
    }

    private static Optional<Finding> unreadable(Secret secret, Consumer<Map<String, String>> reader) {
        try {
            reader.accept(Secrets.text(secret));
            return Optional.empty();
        } catch (CredentialsException e) {
            return Optional.of(Reason.SECRET_UNUSABLE.because(
                    "In Secret %s, %s.", secret.getMetadata().getName(), String.valueOf(e.getMessage())));
        }
    }

    private Secret holding(Authority next) {
        return Secrets.holding(
                authority, metadata(names().authority(), authority, spec().authorityGeneration()), next.files());
    }

    private ObjectMeta metadata(String name, Optional<Secret> found, @Nullable Integer wanted) {
        return new ObjectMetaBuilder()
                .withNamespace(cluster.getMetadata().getNamespace())
                .withName(name)
                .withLabels(Labels.of(names().cluster()))
                .addToAnnotations(GENERATION, Long.toString(Math.max(generation(found), requireNonNullElse(wanted, 0))))
                .build();
    }

    private static boolean isBehind(Optional<Secret> found, @Nullable Integer wanted) {
        return wanted != null && generation(found) < wanted;
    }

    private static long generation(Optional<Secret> found) {
        return found.map(secret -> secret.getMetadata().getAnnotations().get(GENERATION))
                .filter(text -> text.matches("[0-9]{1,10}"))
                .map(Long::parseLong)
                .orElse(0L);
    }

    private Security spec() {
        return cluster.getSpec().securitySettings();
    }

    private Names names() {
        return new Names(cluster.getMetadata().getName());
    }
}
