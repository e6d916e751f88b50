package dev.ringfort.e2e.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The variables that Kubernetes gives a container. */
record Environment(Map<String, String> variables) {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]+)\\)");

    static Environment of(Container container, PodData data) {
        if (!container.getEnvFrom().isEmpty()) {
            throw CannotStart.unsupported("envFrom");
        }
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("KUBERNETES_SERVICE_HOST", Addresses.HOST);
        variables.put("KUBERNETES_SERVICE_PORT", "443");
        for (EnvVar variable : container.getEnv()) {
            Optional<String> value = variable.getValueFrom() == null
                    ? Optional.of(new Environment(variables).expand(Objects.toString(variable.getValue(), "")))
                    : lookUp(variable.getValueFrom(), data);
            value.ifPresent(text -> variables.put(variable.getName(), text));
        }
        return new Environment(variables);
    }

    /** Replaces {@code $(NAME)} by its value if it has one, and {@code $$} by {@code $}. */
    String expand(String text) {
        return REFERENCE
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group(1) == null ? "$" : variables.getOrDefault(match.group(1), match.group())));
    }

    private static Optional<String> lookUp(EnvVarSource source, PodData data) {
        if (source.getFieldRef() != null) {
            return Optional.of(data.field(source.getFieldRef()));
        }
        if (source.getResourceFieldRef() != null) {
            return Optional.of(data.resource(source.getResourceFieldRef()));
        }
        if (source.getSecretKeyRef() != null) {
            var ref = source.getSecretKeyRef();
            return entry(data.secret(ref.getName(), ref.getOptional()), ref.getKey(), ref.getOptional());
        }
        var ref = source.getConfigMapKeyRef();
        return entry(data.configMap(ref.getName(), ref.getOptional()), ref.getKey(), ref.getOptional());
    }

    private static Optional<String> entry(Map<String, byte[]> entries, String key, @Nullable Boolean optional) {
        if (!entries.containsKey(key) && !Boolean.TRUE.equals(optional)) {
            throw CannotStart.misconfigured("couldn't find key " + key);
        }
        return Optional.ofNullable(entries.get(key)).map(bytes -> new String(bytes, UTF_8));
    }
}
