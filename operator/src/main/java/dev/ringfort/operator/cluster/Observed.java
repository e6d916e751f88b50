package dev.ringfort.operator.cluster;

import dev.ringfort.admin.Ring;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.survey.Answer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one look at Kubernetes and at the nodes found of a cluster. Immutable. */
final class Observed {
    private final Optional<Ledger> ledger;
    private final List<HasMetadata> objects;
    private final SortedMap<Slot, NodePod> pods = new TreeMap<>();
    private final SortedMap<Slot, Claim> claims = new TreeMap<>();
    private final Map<Slot, Ledger.Seat> seats = new HashMap<>();
    private final Map<UUID, Ring.Member> members = new LinkedHashMap<>();

    /** The objects are the StatefulSets, Services and disruption budgets that carry the cluster's labels. */
    Observed(Optional<Ledger> ledger, List<HasMetadata> objects, List<NodePod> pods, List<Claim> claims) {
        this.ledger = ledger;
        this.objects = List.copyOf(objects);
        pods.forEach(pod -> this.pods.put(pod.slot(), pod));
        claims.forEach(claim -> this.claims.put(claim.slot(), claim));
        seats().forEach(seat -> seats.put(seat.slot(), seat));
        pods().flatMap(pod -> view(pod).stream())
                .max(Comparator.comparing(Ring::epoch))
                .ifPresent(newest -> newest.members().forEach(member -> members.put(member.hostId(), member)));
    }

    Optional<Ledger> ledger() {
        return ledger;
    }

    Stream<Ledger.Seat> seats() {
        return ledger.stream().flatMap(found -> found.seats().stream());
    }

    Optional<Ledger.Seat> seat(Slot slot) {
        return Optional.ofNullable(seats.get(slot));
    }

    Stream<NodePod> pods() {
        return pods.values().stream();
    }

    Optional<NodePod> pod(Slot slot) {
        return Optional.ofNullable(pods.get(slot));
    }

    Stream<Claim> claims() {
        return claims.values().stream();
    }

    Optional<Claim> claim(Slot slot) {
        return Optional.ofNullable(claims.get(slot));
    }

    /** The object of the same kind and name as a manifest. */
    Optional<HasMetadata> existing(HasMetadata manifest) {
        return objects.stream()
                .filter(object -> object.getKind().equals(manifest.getKind()))
                .filter(object -> object.getMetadata()
                        .getName()
                        .equals(manifest.getMetadata().getName()))
                .findFirst();
    }

    /** The datacenters that have a StatefulSet, a Service or a disruption budget. */
    Stream<String> datacenters() {
        return objects.stream()
                .flatMap(object -> Labels.datacenter(object).stream())
                .distinct();
    }

    Stream<Workload> workloads() {
        return objects.stream()
                .filter(StatefulSet.class::isInstance)
                .flatMap(object ->
                        Labels.datacenter(object).map(name -> new Workload(name, (StatefulSet) object)).stream());
    }

    Optional<Workload> workload(String datacenter) {
        return workloads()
                .filter(workload -> workload.datacenter().equals(datacenter))
                .findFirst();
    }

    /** The node in a pod, if it is the one that the ledger has there. No other node's word counts. */
    Optional<Answer.Enrolled> seated(NodePod pod) {
        return pod.enrolled()
                .filter(node -> ledger.map(Ledger::clusterId).equals(Optional.of(node.clusterId())))
                .filter(node -> seat(pod.slot()).map(Ledger.Seat::hostId).equals(Optional.of(node.hostId())));
    }

    Optional<Ring> view(NodePod pod) {
        return seated(pod).map(Answer.Enrolled::ring);
    }

    boolean serves(NodePod pod) {
        return pod.phase() == NodePod.Phase.READY
                && seated(pod).filter(Answer.Enrolled::serving).isPresent();
    }

    /** The seats whose nodes a pod does not see as full members that are up. */
    List<Slot> unseenBy(NodePod pod) {
        Set<UUID> seen = view(pod).stream()
                .flatMap(ring -> ring.members().stream())
                .filter(member -> member.up() && member.state() == Ring.Member.State.NORMAL)
                .map(Ring.Member::hostId)
                .collect(Collectors.toSet());
        return seats().filter(seat -> !seen.contains(seat.hostId()))
                .map(Ledger.Seat::slot)
                .toList();
    }

    boolean ringKnown() {
        return !members.isEmpty();
    }

    /** A member in the newest view of the ring. */
    Optional<Ring.Member> member(UUID hostId) {
        return Optional.ofNullable(members.get(hostId));
    }

    /** Members of the ring that the ledger has in no slot, as after its Secret was lost. */
    Stream<Ring.Member> strangers() {
        Set<UUID> seated = seats().map(Ledger.Seat::hostId).collect(Collectors.toSet());
        return members.values().stream().filter(member -> !seated.contains(member.hostId()));
    }

    /** Whether a slot of this datacenter that has no seat is sure to have no member either. */
    boolean accountedFor(String datacenter) {
        return ledger.filter(found -> ringKnown() || !found.founded()).isPresent()
                && strangers().noneMatch(member -> member.datacenter().equals(datacenter));
    }

    /** Whether a slot's node has been in the ring, and its pod now answers from an empty volume. */
    boolean lost(Ledger.Seat seat) {
        return (seat.joined() || members.containsKey(seat.hostId()))
                && pod(seat.slot()).flatMap(NodePod::empty).isPresent();
    }

    /** Whether every volume is known to be empty. Silence confirms nothing. */
    boolean confirmedEmpty() {
        return pods().allMatch(pod -> pod.enrolled().isEmpty())
                && claims().filter(Claim::bound)
                        .allMatch(claim ->
                                pod(claim.slot()).flatMap(NodePod::empty).isPresent());
    }
}
