package dev.ringfort.operator.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads and writes Secrets as maps of text. */
public final class Secrets {
    private Secrets() {}

    public static Optional<Secret> find(KubernetesClient client, HasMetadata neighbour, @Nullable String name) {
        return Optional.ofNullable(name)
                .map(_ -> client.secrets()
                        .inNamespace(neighbour.getMetadata().getNamespace())
                        .withName(name)
                        .get());
    }

    /** One that has been read carries its version, so the API server refuses what was decided from an outdated one. */
    public static void store(KubernetesClient client, Secret secret) {
        if (secret.getMetadata().getResourceVersion() == null) {
            client.resource(secret).create();
        } else {
            client.resource(secret).update();
        }
    }

    public static Map<String, String> text(Secret secret) {
        Map<String, String> entries = new TreeMap<>();
        secret.getData()
                .forEach((key, encoded) ->
                        entries.put(key, new String(Base64.getDecoder().decode(encoded), UTF_8)));
        return entries;
    }

    /** The Secret that was found, or else a new one, with these entries and labels beside whatever else it has. */
    static Secret holding(Optional<Secret> found, ObjectMeta wanted, Map<String, String> entries) {
        SecretBuilder secret = found.map(SecretBuilder::new)
                .orElseGet(SecretBuilder::new)
                .editOrNewMetadata()
                .withNamespace(wanted.getNamespace())
                .withName(wanted.getName())
                .addToLabels(wanted.getLabels())
                .addToAnnotations(wanted.getAnnotations())
                .withOwnerReferences(wanted.getOwnerReferences())
                .endMetadata();
        entries.forEach((key, text) -> secret.addToData(key, Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
        return secret.build();
    }

    static Finding foreign(String name) {
        return Reason.SECRET_UNUSABLE.because(
                "Secret %s exists, but the operator has not made it and will not overwrite it. Give it another name, or delete it.",
                name);
    }
}
