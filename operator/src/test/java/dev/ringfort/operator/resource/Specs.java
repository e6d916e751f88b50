package dev.ringfort.operator.resource;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/** Resources for tests, written as users write them. */
public final class Specs {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();

    private Specs() {}

    public static Cluster cluster(String name, String spec) {
        return YAML.unmarshal(manifest("Cluster", name, spec), Cluster.class);
    }

    public static Keyspace keyspace(String name, String spec) {
        return YAML.unmarshal(manifest("Keyspace", name, spec), Keyspace.class);
    }

    public static Role role(String name, String spec) {
        return YAML.unmarshal(manifest("Role", name, spec), Role.class);
    }

    private static String manifest(String kind, String name, String spec) {
        return """
                apiVersion: ringfort.dev/v1alpha1
                kind: %s
                metadata: {name: '%s', namespace: data, uid: first, generation: 1}
                spec: {%s}
                """.formatted(kind, name, spec);
    }
}
