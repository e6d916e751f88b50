package dev.ringfort.e2e.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectFieldSelector;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceFieldSelector;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.ServiceAccountTokenProjection;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the variables and volumes of a pod that is starting at {@code address} can refer to. */
record PodData(KubernetesClient client, Pod pod, String address) {
    private static final Pattern SUBSCRIPT = Pattern.compile("metadata\\.(labels|annotations)\\['(.+)']");

    String field(ObjectFieldSelector selector) {
        var metadata = pod.getMetadata();
        Matcher subscript = SUBSCRIPT.matcher(selector.getFieldPath());
        if (subscript.matches()) {
            var entries = subscript.group(1).equals("labels") ? metadata.getLabels() : metadata.getAnnotations();
            return entries.getOrDefault(subscript.group(2), "");
        }
        return switch (selector.getFieldPath()) {
            case "metadata.name" -> metadata.getName();
            case "metadata.namespace" -> metadata.getNamespace();
            case "metadata.uid" -> metadata.getUid();
            case "spec.nodeName" -> pod.getSpec().getNodeName();
            case "spec.serviceAccountName" -> pod.getSpec().getServiceAccountName();
            case "status.podIP", "status.podIPs" -> address;
            case "status.hostIP", "status.hostIPs" -> Addresses.HOST;
            default -> throw CannotStart.unsupported("the field " + selector.getFieldPath());
        };
    }

    String resource(ResourceFieldSelector selector) {
        var resources = pod.getSpec().getContainers().getFirst().getResources();
        String[] path = selector.getResource().split("\\.", 2);
        Quantity amount = (path[0].equals("limits") ? resources.getLimits() : resources.getRequests()).get(path[1]);
        if (amount == null) {
            throw CannotStart.unsupported("a reference to " + selector.getResource() + ", which is not set");
        }
        // The API server writes a missing divisor as zero.
        BigDecimal divisor = selector.getDivisor().getNumericalAmount();
        return amount.getNumericalAmount()
                .divide(divisor.signum() == 0 ? BigDecimal.ONE : divisor, 0, RoundingMode.CEILING)
                .toPlainString();
    }

    Map<String, byte[]> configMap(String name, @Nullable Boolean optional) {
        Map<String, byte[]> entries = new HashMap<>();
        find(ConfigMap.class, name, optional).ifPresent(map -> {
            map.getData().forEach((key, text) -> entries.put(key, text.getBytes(UTF_8)));
            entries.putAll(decode(map.getBinaryData()));
        });
        return entries;
    }

    Map<String, byte[]> secret(String name, @Nullable Boolean optional) {
        return find(Secret.class, name, optional)
                .map(secret -> decode(secret.getData()))
                .orElseGet(Map::of);
    }

    /** A token that the API server honours for as long as this very pod exists. */
    String token(ServiceAccountTokenProjection projection) {
        var request = new TokenRequestBuilder()
                .withNewSpec()
                .withAudiences(Stream.ofNullable(projection.getAudience()).toList())
                .withExpirationSeconds(projection.getExpirationSeconds())
                .withNewBoundObjectRef(
                        "v1",
                        "Pod",
                        pod.getMetadata().getName(),
                        pod.getMetadata().getUid())
                .endSpec()
                .build();
        return client.serviceAccounts()
                .inNamespace(pod.getMetadata().getNamespace())
                .withName(pod.getSpec().getServiceAccountName())
                .tokenRequest(request)
                .getStatus()
                .getToken();
    }

    Path claimedFolder(String claimName) {
        String volume = find(PersistentVolumeClaim.class, claimName, false)
                .orElseThrow()
                .getSpec()
                .getVolumeName();
        return Path.of(client.persistentVolumes()
                .withName(volume)
                .require()
                .getSpec()
                .getLocal()
                .getPath());
    }

    private <T extends HasMetadata> Optional<T> find(Class<T> kind, String name, @Nullable Boolean optional) {
        T found = client.resources(kind)
                .inNamespace(pod.getMetadata().getNamespace())
                .withName(name)
                .get();
        if (found == null && !Boolean.TRUE.equals(optional)) {
            throw CannotStart.misconfigured("%s \"%s\" not found".formatted(kind.getSimpleName(), name));
        }
        return Optional.ofNullable(found);
    }

    private static Map<String, byte[]> decode(Map<String, String> encoded) {
        Map<String, byte[]> entries = new HashMap<>();
        encoded.forEach((key, text) -> entries.put(key, Base64.getDecoder().decode(text)));
        return entries;
    }
}
