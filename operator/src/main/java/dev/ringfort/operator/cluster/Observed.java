package dev.ringfort.operator.cluster;

import static java.util.Objects.requireNonNull;

import dev.ringfort.admin.Move;
import dev.ringfort.admin.Ring;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.manifest.Labels;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.survey.Answer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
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
    private final Optional<List<Replication>> keyspaces;
    private final Grouping.Seen groups;

    /** The newest view of the ring. */
    private final Optional<Ring> ring;

    private final Map<UUID, Ring.Member> members = new LinkedHashMap<>();
    private final Set<UUID> departed = new HashSet<>();
    private final Set<UUID> seenUp = new HashSet<>();
    private final Optional<Answer.Enrolled> contactWithQuorum;

    /** The objects are the StatefulSets, Services and disruption budgets that carry the cluster's labels, and while it is being deleted its Secrets. */
    Observed(Optional<Ledger> ledger, List<HasMetadata> objects, List<NodePod> pods, List<Claim> claims) {
        this(ledger, objects, pods, claims, Optional.empty(), new Grouping.Seen.NoNode());
    }

    private Observed(
            Optional<Ledger> ledger,
            List<HasMetadata> objects,
            List<NodePod> pods,
            List<Claim> claims,
            Optional<List<Replication>> keyspaces,
            Grouping.Seen groups) {
        this.ledger = ledger;
        this.objects = List.copyOf(objects);
        this.keyspaces = keyspaces;
        this.groups = groups;
        pods.forEach(pod -> this.pods.put(pod.slot(), pod));
        claims.forEach(claim -> this.claims.put(claim.slot(), claim));
        seats().forEach(seat -> seats.put(seat.slot(), seat));
        ring = views().max(Comparator.comparing(Ring::epoch));
        ring.ifPresent(newest -> {
            newest.members().forEach(member -> members.put(member.hostId(), member));
            departed.addAll(newest.departed());
        });
        views().flatMap(view -> view.members().stream())
                .filter(Ring.Member::up)
                .forEach(member -> seenUp.add(member.hostId()));
        contactWithQuorum = contacts()
                .filter(node -> requireNonNull(node.ring()).hasQuorum())
                .findFirst();
    }

    Observed with(List<Replication> keyspaces) {
        return new Observed(ledger, objects, pods().toList(), claims().toList(), Optional.of(keyspaces), groups);
    }

    Observed with(Grouping.Seen groups) {
        return new Observed(ledger, objects, pods().toList(), claims().toList(), keyspaces, groups);
    }

    Optional<Ledger> ledger() {
        return ledger;
    }

    Stream<Ledger.Seat> seats() {
        return ledger.stream().flatMap(found -> found.seats().stream());
    }

    Stream<Ledger.Seat> seats(String datacenter) {
        return seats().filter(seat -> seat.slot().datacenter().equals(datacenter));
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

    Stream<Claim> claims(String datacenter) {
        return claims().filter(claim -> claim.slot().datacenter().equals(datacenter));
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

    Stream<HasMetadata> secrets() {
        return objects.stream().filter(Secret.class::isInstance);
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
                .filter(member -> member.up()
                        && (member.state() == Ring.Member.State.NORMAL || member.state() == Ring.Member.State.LEAVING))
                .map(Ring.Member::hostId)
                .collect(Collectors.toSet());
        return seats().filter(seat -> !seat.hasDeparted() && !seen.contains(seat.hostId()))
                .map(Ledger.Seat::slot)
                .toList();
    }

    /** The seated nodes that have a view of the ring. */
    Stream<Answer.Enrolled> informed() {
        return pods().flatMap(pod -> seated(pod).stream()).filter(node -> node.ring() != null);
    }

    /** The serving members that have the newest view. */
    Stream<Answer.Enrolled> contacts() {
        return informed()
                .filter(node -> node.serving() && !hasDeparted(node.hostId()))
                .filter(node -> ring.map(Ring::epoch)
                        .equals(Optional.of(requireNonNull(node.ring()).epoch())));
    }

    /** One through which the metadata can be changed. While there is one, the newest view is also a current one. */
    Optional<Answer.Enrolled> contactWithQuorum() {
        return contactWithQuorum;
    }

    boolean ringKnown() {
        return ring.isPresent();
    }

    Optional<Move> move() {
        return ring.map(Ring::move);
    }

    /** Whether no data moves, and none is about to for a member that is up. */
    boolean ringIsStill() {
        return ringKnown()
                && move().isEmpty()
                && members().allMatch(member -> member.state() == Ring.Member.State.NORMAL || !member.up());
    }

    Stream<Ring.Member> members() {
        return members.values().stream();
    }

    Stream<Ring.Member> members(String datacenter) {
        return members().filter(member -> member.datacenter().equals(datacenter));
    }

    Optional<Ring.Member> member(UUID hostId) {
        return Optional.ofNullable(members.get(hostId));
    }

    boolean is(Ledger.Seat seat, Ring.Member.State state) {
        return member(seat.hostId()).filter(member -> member.state() == state).isPresent();
    }

    /** The member that a seat stands for: its own node or, until that is in the ring, the one that it replaces. */
    Optional<Ring.Member> occupant(Ledger.Seat seat) {
        return member(seat.hostId())
                .or(() -> Optional.ofNullable(seat.replaces()).flatMap(this::member));
    }

    boolean hasDeparted(UUID hostId) {
        return departed.contains(hostId);
    }

    /** Whether any node that answers hears from a member. */
    boolean seenUp(UUID hostId) {
        return seenUp.contains(hostId);
    }

    /** Members of the ring that the ledger has in no slot, and that have not been given up. */
    Stream<Ring.Member> unseated() {
        Set<UUID> seated = seats().flatMap(
                        seat -> Stream.concat(Stream.of(seat.hostId()), Stream.ofNullable(seat.replaces())))
                .collect(Collectors.toSet());
        return members().filter(member -> !seated.contains(member.hostId()) && !hasDeparted(member.hostId()));
    }

    /** Those of them that may hold data, as after the Secret was lost. */
    Stream<Ring.Member> strangers() {
        return unseated().filter(member -> member.state() != Ring.Member.State.WAITING);
    }

    /** Whether a slot of this datacenter that has no seat is sure to have no member either. */
    boolean accountedFor(String datacenter) {
        return ledger.filter(found -> ringKnown() || !found.founded()).isPresent()
                && strangers().noneMatch(member -> member.datacenter().equals(datacenter));
    }

    boolean answersEmpty(Slot slot) {
        return pod(slot).flatMap(NodePod::empty).isPresent();
    }

    /** Whether a seat's node is known to have lost its volume: another, empty node answers, or the claim has none. */
    boolean volumeGone(Ledger.Seat seat) {
        return pod(seat.slot())
                .flatMap(NodePod::empty)
                .map(node -> !node.hostId().equals(seat.hostId()))
                .orElseGet(
                        () -> claim(seat.slot()).filter(claim -> !claim.bound()).isPresent());
    }

    /** Whether a slot has had a member, and its pod now answers from an empty volume. */
    boolean lost(Ledger.Seat seat) {
        return (seat.standing() == Ledger.Standing.JOINED || members.containsKey(seat.hostId()))
                && answersEmpty(seat.slot());
    }

    /** Whether every volume is known to be empty. Silence confirms nothing. */
    boolean confirmedEmpty() {
        return pods().allMatch(pod -> pod.enrolled().isEmpty()) && claims().allMatch(this::holdsNothing);
    }

    /**
     * Growth that is taken back can leave a claim without a pod to answer for it. A ledger that dates from the founding
     * has had a seat for every node that was enrolled.
     */
    boolean holdsNothing(Claim claim) {
        Slot slot = claim.slot();
        return !claim.bound()
                || answersEmpty(slot)
                || (pod(slot).isEmpty()
                        && seat(slot).isEmpty()
                        && ledger.map(Ledger::founderClaim).isPresent());
    }

    /** Whether a member may have to go, which is the only time that the keyspaces need to be asked for. */
    boolean keyspacesMatter(Desired desired) {
        return claims().anyMatch(Claim::deleting)
                || seats().anyMatch(seat -> !seat.hasDeparted() && (!desired.wants(seat.slot()) || volumeGone(seat)));
    }

    boolean keyspacesKnown() {
        return keyspaces.isPresent();
    }

    Stream<Replication> keyspaces() {
        return keyspaces.stream().flatMap(List::stream);
    }

    Grouping.Seen groups() {
        return groups;
    }

    private Stream<Ring> views() {
        return pods().flatMap(pod -> view(pod).stream());
    }
}
