package dev.ringfort.operator.resource;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Quantity;
import org.jspecify.annotations.Nullable;

/** The volume of each node. */
public record Storage(
        @Pattern("^([1-9][0-9]{0,5}(\\.[0-9]{1,3})?|0\\.[1-9][0-9]{0,2})(Mi|Gi|Ti|M|G|T)$")
        @JsonPropertyDescription("The size, with a unit, such as 100Gi. The default is " + DEFAULT_SIZE + ".")
        @Nullable
        String size,

        @Size(max = 253)
        @Pattern("^([a-z0-9]([a-z0-9.-]*[a-z0-9])?)?$")
        @JsonPropertyDescription("The StorageClass. If left out, the Kubernetes cluster's default one.")
        @Nullable
        String storageClassName) {

    static final Storage UNSET = new Storage(null, null);
    private static final String DEFAULT_SIZE = "10Gi";

    public Quantity quantity() {
        return new Quantity(requireNonNullElse(size, DEFAULT_SIZE));
    }

    Storage over(Storage base) {
        return new Storage(
                size != null ? size : base.size, storageClassName != null ? storageClassName : base.storageClassName);
    }
}
