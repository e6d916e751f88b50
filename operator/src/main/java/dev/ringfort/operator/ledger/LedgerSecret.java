package dev.ringfort.operator.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.manifest.Slot;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's Secret as it was read, or its absence. Writing goes through the same value, so the API server refuses a
 * ledger that was decided from an outdated one.
 */
public record LedgerSecret(
        String namespace, Names names, @Nullable Secret found) {
    private static final int FORMAT = 2;
    private static final String CLUSTER_ID = "cluster-id";
    private static final String LEDGER = "ledger";
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

    private record Stored(int format, @Nullable String founderClaim, List<Ledger.Seat> seats) {}

    private record FirstFormat(int format, @Nullable String founderClaim, List<Seat> seats) {
        private record Seat(Slot slot, UUID hostId, boolean joined) {
            Ledger.Seat current() {
                return joined ? Ledger.Seat.joined(slot, hostId) : Ledger.Seat.invited(slot, hostId, null);
            }
        }

        Stored current() {
            return new Stored(
                    FORMAT, founderClaim, seats.stream().map(Seat::current).toList());
        }
    }

    public static LedgerSecret read(KubernetesClient client, String namespace, Names names) {
        return new LedgerSecret(
                namespace,
                names,
                client.secrets().inNamespace(namespace).withName(names.secret()).get());
    }

    /**
     * The ledger, or empty if there is no Secret.
     *
     * @throws IllegalStateException if there is one that cannot be read, which must never pass for none
     */
    public Optional<Ledger> ledger() {
        if (found == null) {
            return Optional.empty();
        }
        try {
            JsonNode json = JSON.readTree(value(found, LEDGER));
            Stored stored = switch (json.path("format").asInt()) {
                case 1 -> JSON.treeToValue(json, FirstFormat.class).current();
                case FORMAT -> JSON.treeToValue(json, Stored.class);
                default ->
                    throw new IllegalArgumentException(
                            "it has format " + json.path("format") + " and this operator reads up to format " + FORMAT);
            };
            return Optional.of(
                    new Ledger(UUID.fromString(value(found, CLUSTER_ID)), stored.founderClaim(), stored.seats()));
        } catch (JsonProcessingException | IllegalArgumentException e) {
            throw new IllegalStateException(
                    "Secret " + names.secret() + " does not hold a cluster's identity: " + e.getMessage(), e);
        }
    }

    public void write(KubernetesClient client, Ledger ledger) {
        if (found == null) {
            client.resource(holding(ledger)).create();
        } else {
            client.resource(holding(ledger)).update();
        }
    }

    /** The Secret with this ledger in it. It has no owner, and keeps whatever else it holds. */
    Secret holding(Ledger ledger) {
        Stored stored = new Stored(FORMAT, ledger.founderClaim(), ledger.seats());
        return (found == null ? new SecretBuilder() : new SecretBuilder(found))
                .editOrNewMetadata()
                .withNamespace(namespace)
                .withName(names.secret())
                .addToLabels(Labels.of(names.cluster()))
                .endMetadata()
                .addToData(CLUSTER_ID, encoded(ledger.clusterId().toString()))
                .addToData(LEDGER, encoded(JSON.valueToTree(stored).toString()))
                .build();
    }

    private static String value(Secret secret, String key) {
        String encoded = secret.getData().get(key);
        if (encoded == null) {
            throw new IllegalArgumentException("it has no key '" + key + "'");
        }
        return new String(Base64.getDecoder().decode(encoded), UTF_8);
    }

    private static String encoded(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
