package dev.ringfort.operator.cluster;

import dev.ringfort.admin.Ring;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.manifest.PodSettings;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.resource.ClusterSpec;
import dev.ringfort.operator.resource.Datacenter;
import dev.ringfort.operator.resource.Storage;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which objects a cluster has, and how many pods. Whatever the spec says, a slot that may hold a member keeps its pod,
 * and a datacenter keeps the storage that it began with.
 */
record Provisioning(Desired desired, Observed observed) {

    Stream<Step.Action> actions() {
        return Stream.concat(
                missing(desired.manifests().shared()), datacenters().flatMap(this::actions));
    }

    /** Those of the spec, in its order, and then those that it no longer names but that are still there. */
    Stream<String> datacenters() {
        return Stream.of(
                        desired.spec().datacenters().stream().map(Datacenter::name),
                        observed.datacenters(),
                        occupiedSlots().map(Slot::datacenter))
                .flatMap(Function.identity())
                .distinct();
    }

    /** How many pods it takes to run every slot that may hold a member. */
    int occupied(String datacenter) {
        return occupiedSlots()
                .filter(slot -> slot.datacenter().equals(datacenter))
                .mapToInt(slot -> slot.ordinal() + 1)
                .max()
                .orElse(0);
    }

    Storage storageWanted(String datacenter) {
        return desired.spec().storageOf(specOf(datacenter));
    }

    /** The StatefulSet's, or else that of the claims that an earlier Cluster of this name left. */
    Storage storageInUse(String datacenter) {
        Storage wanted = storageWanted(datacenter);
        return observed.workload(datacenter)
                .map(Workload::storage)
                .or(() -> observed.claims()
                        .filter(claim -> claim.slot().datacenter().equals(datacenter))
                        .map(Claim::storage)
                        // A claim is given the default class by name; that is no change from naming none.
                        .map(left -> wanted.storageClassName() == null ? new Storage(left.size(), null) : left)
                        .findFirst())
                .orElse(wanted);
    }

    /** Whether a StatefulSet makes pods as the spec asks. One whose removal is refused stays as it is. */
    boolean upToDate(Workload workload) {
        return desired.nodes(workload.datacenter()) == 0
                || workload.settings().equals(settings(workload.datacenter()).fingerprint());
    }

    private Stream<Step.Action> actions(String datacenter) {
        Optional<Workload> workload = observed.workload(datacenter);
        if (workload.filter(found -> found.object().isMarkedForDeletion()).isPresent()) {
            return Stream.empty();
        }
        if (desired.nodes(datacenter) == 0
                && occupied(datacenter) == 0
                && workload.map(Workload::replicas).orElse(0) == 0) {
            return removal(datacenter);
        }
        return Stream.concat(
                missing(desired.manifests().around(datacenter)),
                workload.map(this::changes)
                        .orElseGet(() -> Stream.of(apply(datacenter, Math.max(1, occupied(datacenter))))));
    }

    private Stream<Step.Action> missing(List<HasMetadata> manifests) {
        return manifests.stream()
                .filter(manifest -> observed.existing(manifest)
                        .filter(found -> desired.owns(found) || found.isMarkedForDeletion())
                        .isEmpty())
                .map(Step.Apply::new);
    }

    private Stream<Step.Action> changes(Workload workload) {
        Stream.Builder<Step.Action> changes = Stream.builder();
        if (!upToDate(workload) || !desired.owns(workload.object())) {
            changes.add(apply(workload.datacenter(), workload.replicas()));
        }
        int replicas = nextReplicas(workload);
        if (replicas != workload.replicas()) {
            changes.add(new Step.Scale(workload, replicas));
        }
        return changes.build();
    }

    /**
     * Members all start at once. New pods come one by one, each when the last has its place, so that the scheduler
     * spreads them over the zones in order.
     */
    private int nextReplicas(Workload workload) {
        String datacenter = workload.datacenter();
        int replicas = workload.replicas();
        int occupied = occupied(datacenter);
        int target = Math.max(occupied, desired.nodes(datacenter));
        if (replicas < occupied) {
            return occupied;
        }
        if (replicas < target && (replicas == occupied || scheduled(new Slot(datacenter, replicas - 1)))) {
            return replicas + 1;
        }
        return replicas > target && observed.accountedFor(datacenter) ? target : replicas;
    }

    private boolean scheduled(Slot slot) {
        return observed.pod(slot)
                .filter(pod -> pod.phase() != NodePod.Phase.UNSCHEDULED && pod.phase() != NodePod.Phase.TERMINATING)
                .isPresent();
    }

    /** For a datacenter that has no pod left and never had a member. Its claims stay. */
    private Stream<Step.Action> removal(String datacenter) {
        Stream<HasMetadata> around = desired.manifests().around(datacenter).stream()
                .flatMap(manifest -> observed.existing(manifest).stream());
        return Stream.concat(around, observed.workload(datacenter).map(Workload::object).stream())
                .filter(found -> !found.isMarkedForDeletion())
                .map(Step.Remove::new);
    }

    private Step.Action apply(String datacenter, int replicas) {
        return new Step.Apply(
                desired.manifests().statefulSet(datacenter, replicas, settings(datacenter), storageInUse(datacenter)));
    }

    /** The operator's default image counts only for a new cluster, so that upgrading the operator restarts nothing. */
    private PodSettings settings(String datacenter) {
        ClusterSpec spec = desired.spec();
        String image = Optional.ofNullable(spec.image())
                .or(() -> observed.workload(datacenter)
                        .or(() -> observed.workloads().findFirst())
                        .map(Workload::image))
                .orElse(desired.defaultImage());
        return new PodSettings(image, spec.resourcesOf(specOf(datacenter)), spec.placementOf(specOf(datacenter)));
    }

    private Datacenter specOf(String datacenter) {
        return desired.spec().datacenter(datacenter).orElse(Datacenter.of(datacenter, 0));
    }

    /** Every seat and enrolled pod, and every volume of a datacenter whose members the ledger may not all know. */
    private Stream<Slot> occupiedSlots() {
        Set<String> withStrangers =
                observed.strangers().map(Ring.Member::datacenter).collect(Collectors.toSet());
        Stream<Slot> volumes = observed.claims()
                .filter(Claim::bound)
                .map(Claim::slot)
                .filter(slot -> observed.ledger().isEmpty() || withStrangers.contains(slot.datacenter()));
        Stream<Slot> enrolled =
                observed.pods().filter(pod -> pod.enrolled().isPresent()).map(NodePod::slot);
        return Stream.of(observed.seats().map(Ledger.Seat::slot), enrolled, volumes)
                .flatMap(Function.identity());
    }
}
