package dev.ringfort.operator.cluster;

import dev.ringfort.admin.Ring;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.manifest.PodSettings;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.resource.Datacenter;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which objects a cluster has, and how many pods. Short of a pause, a slot that may hold a member keeps its pod. */
record Provisioning(Desired desired, Observed observed) {

    Stream<Step.Action> actions() {
        return Stream.concat(
                missing(desired.manifests().shared()), datacenters().flatMap(this::actions));
    }

    /** Stops every pod at once. What was under way is in the ring's metadata, and goes on when they return. */
    Stream<Step.Action> pause() {
        Stream<NodePod> orphans = observed.pods()
                .filter(pod -> pod.phase() != NodePod.Phase.TERMINATING)
                .filter(pod -> observed.workload(pod.slot().datacenter()).isEmpty());
        return Stream.concat(
                observed.workloads()
                        .filter(workload -> workload.replicas() > 0)
                        .map(workload -> new Step.Scale(workload, 0)),
                orphans.map(pod -> new Step.Stop(pod.name(), pod.uid())));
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

    /** Whether a StatefulSet makes pods as the spec asks. One that it no longer names stays as it is. */
    boolean upToDate(Workload workload) {
        return desired.nodes(workload.datacenter()) == 0
                || workload.settings().equals(settings(workload.datacenter()).fingerprint());
    }

    private Stream<Step.Action> actions(String datacenter) {
        Optional<Workload> workload = observed.workload(datacenter);
        if (workload.filter(Workload::deleting).isPresent()) {
            return Stream.empty();
        }
        if (desired.nodes(datacenter) == 0
                && occupied(datacenter) == 0
                && workload.map(Workload::replicas).orElse(0) == 0) {
            return removal(datacenter);
        }
        return Stream.concat(
                missing(desired.manifests().around(datacenter)),
                workload.map(this::changes).orElseGet(() -> Stream.of(apply(datacenter, occupied(datacenter)))));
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
        if (replicas < target) {
            boolean inTurn = replicas == occupied || scheduled(new Slot(datacenter, replicas - 1));
            return inTurn && !retired(new Slot(datacenter, replicas)) ? replicas + 1 : replicas;
        }
        return replicas > target && observed.accountedFor(datacenter) ? target : replicas;
    }

    /** Whether a slot still has the volume of a node that can never return. */
    private boolean retired(Slot slot) {
        return observed.seat(slot).filter(Ledger.Seat::hasDeparted).isPresent();
    }

    private boolean scheduled(Slot slot) {
        return observed.pod(slot)
                .filter(pod -> pod.phase() != NodePod.Phase.UNSCHEDULED && pod.phase() != NodePod.Phase.TERMINATING)
                .isPresent();
    }

    /** For a datacenter that has neither a pod nor a member left. */
    private Stream<Step.Action> removal(String datacenter) {
        Stream<HasMetadata> around = desired.manifests().around(datacenter).stream()
                .flatMap(manifest -> observed.existing(manifest).stream());
        return Stream.concat(around, observed.workload(datacenter).map(Workload::object).stream())
                .filter(found -> !found.isMarkedForDeletion())
                .map(Step.Remove::new);
    }

    private Step.Action apply(String datacenter, int replicas) {
        return new Step.Apply(desired.manifests()
                .statefulSet(
                        datacenter,
                        replicas,
                        settings(datacenter),
                        new Volumes(desired, observed).template(datacenter)));
    }

    /** The operator's default image counts only for a new cluster, so that upgrading the operator restarts nothing. */
    private PodSettings settings(String datacenter) {
        String image = Optional.ofNullable(desired.spec().image())
                .or(() -> observed.workload(datacenter).map(Workload::image))
                // While its StatefulSet is being replaced, only the pods know.
                .or(() -> observed.pod(new Slot(datacenter, 0)).map(NodePod::image))
                .or(() -> observed.workloads().findFirst().map(Workload::image))
                .orElse(desired.defaultImage());
        return desired.settings(datacenter, image);
    }

    /** Every seat and enrolled pod, and every volume of a datacenter whose members the ledger may not all know, but no retired one. */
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
                .flatMap(Function.identity())
                .filter(slot -> !retired(slot));
    }
}
