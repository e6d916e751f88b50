package dev.ringfort.operator.cluster;

import dev.ringfort.operator.manifest.Manifests;
import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.ClusterSpec;
import dev.ringfort.operator.resource.Datacenter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What is asked for.
 *
 * @param defaultImage for a new cluster that names none
 * @param freshId the cluster's id, should it turn out to need one
 */
record Desired(Cluster cluster, String defaultImage, UUID freshId) {

    ClusterSpec spec() {
        return cluster.getSpec();
    }

    /** How many nodes the spec gives a datacenter; none if it does not name it. */
    int nodes(String datacenter) {
        return spec().datacenter(datacenter).map(Datacenter::nodes).orElse(0);
    }

    boolean wants(Slot slot) {
        return slot.ordinal() < nodes(slot.datacenter());
    }

    Stream<Slot> slots() {
        return spec().datacenters().stream()
                .flatMap(datacenter -> IntStream.range(0, datacenter.nodes())
                        .mapToObj(ordinal -> new Slot(datacenter.name(), ordinal)));
    }

    Manifests manifests() {
        return new Manifests(cluster);
    }

    Names names() {
        return manifests().names();
    }

    boolean owns(HasMetadata object) {
        return object.hasOwnerReferenceFor(cluster);
    }
}
