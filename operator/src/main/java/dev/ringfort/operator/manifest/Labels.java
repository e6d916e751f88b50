package dev.ringfort.operator.manifest;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The labels by which a cluster's objects are found. They hold names as the user wrote them. */
public final class Labels {
    public static final String CLUSTER = "ringfort.dev/cluster";
    public static final String DATACENTER = "ringfort.dev/datacenter";
    public static final String ROLE = "ringfort.dev/role";

    /** By this a user's Secret names the one Role that may publish its password. */
    public static final String PASSWORD_FOR = "ringfort.dev/password-for";

    public static final String MANAGED_BY = "app.kubernetes.io/managed-by";
    public static final String OPERATOR = "ringfort-operator";

    private Labels() {}

    /** Selects every object of a cluster, and no client's pod that merely names the cluster in a label. */
    public static Map<String, String> of(String cluster) {
        return new TreeMap<>(Map.of("app.kubernetes.io/name", "ringfort", MANAGED_BY, OPERATOR, CLUSTER, cluster));
    }

    public static Map<String, String> of(String cluster, String datacenter) {
        Map<String, String> labels = of(cluster);
        labels.put(DATACENTER, datacenter);
        return labels;
    }

    /** Of a Role's Secret, which is no object of the cluster and does not go with it. */
    public static Map<String, String> ofRole(String role) {
        return new TreeMap<>(Map.of(MANAGED_BY, OPERATOR, ROLE, role));
    }

    public static boolean carries(HasMetadata object, Map<String, String> labels) {
        return object.getMetadata().getLabels().entrySet().containsAll(labels.entrySet());
    }

    public static Optional<String> datacenter(HasMetadata object) {
        return Optional.ofNullable(object.getMetadata().getLabels().get(DATACENTER));
    }
}
