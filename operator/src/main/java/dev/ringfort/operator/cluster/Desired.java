package dev.ringfort.operator.cluster;

import dev.ringfort.operator.manifest.Manifests;
import dev.ringfort.operator.manifest.Names;
import dev.ringfort.operator.manifest.PodSettings;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.resource.Cluster;
import dev.ringfort.operator.resource.ClusterSpec;
import dev.ringfort.operator.resource.Datacenter;
import dev.ringfort.operator.resource.Storage;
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

    /** Those that are to have nodes. */
    Stream<String> datacenters() {
        return spec().datacenters().stream()
                .filter(datacenter -> !datacenter.declaredLost())
                .map(Datacenter::name);
    }

    /** How many nodes the spec gives a datacenter; none if it does not name it, or declares it lost. */
    int nodes(String datacenter) {
        return lost(datacenter) ? 0 : specOf(datacenter).nodes();
    }

    boolean lost(String datacenter) {
        return specOf(datacenter).declaredLost();
    }

    Storage storage(String datacenter) {
        return spec().storageOf(specOf(datacenter));
    }

    PodSettings settings(String datacenter, String image) {
        return PodSettings.of(spec(), specOf(datacenter), image);
    }

    boolean wants(Slot slot) {
        return slot.ordinal() < nodes(slot.datacenter());
    }

    Stream<Slot> slots() {
        return datacenters()
                .flatMap(name -> IntStream.range(0, nodes(name)).mapToObj(ordinal -> new Slot(name, ordinal)));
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

    Step.Action discard(Claim claim) {
        return new Step.Discard(names().claim(claim.slot()), claim.uid());
    }

    private Datacenter specOf(String datacenter) {
        return spec().datacenter(datacenter).orElseGet(() -> Datacenter.of(datacenter, 0));
    }
}
