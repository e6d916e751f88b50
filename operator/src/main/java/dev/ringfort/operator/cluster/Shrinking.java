package dev.ringfort.operator.cluster;

import dev.ringfort.admin.Ring;
import dev.ringfort.operator.ledger.Ledger.Seat;
import dev.ringfort.operator.manifest.Slot;
import dev.ringfort.operator.report.Finding;
import dev.ringfort.operator.report.Reason;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Takes out the members that the spec no longer wants: one at a time, from the highest ordinal, so that racks stay level.
 * The whole way down is judged before each step, so an edit that cannot be completed is not begun.
 */
record Shrinking(Desired desired, Observed observed) {
    /** The rest is room for compaction and for new writes. */
    private static final int FULLEST_PERCENT = 80;

    Stream<Step.Action> actions() {
        return Stream.concat(
                observed.seats().flatMap(seat -> stay(seat).stream()),
                observed.ringIsStill() ? datacenters().flatMap(name -> next(name).stream()) : Stream.empty());
    }

    Stream<Finding> findings() {
        return datacenters()
                .map(name -> obstacle(name)
                        .orElseGet(() -> Reason.NODE_LEAVING.because(
                                "Members of datacenter %s that have yet to leave: %d. They go one at a time, while the others are up.",
                                name, surplus(name).size())));
    }

    /** Whether the ring can do without a slot's member. If not, it is kept as if the spec wanted it. */
    boolean dispensable(Slot slot) {
        return !desired.wants(slot)
                && observed.keyspacesKnown()
                && obstacle(slot.datacenter()).isEmpty();
    }

    /** Whether a slot is to have a member, because the spec says so or because it cannot be given up. */
    boolean needed(Slot slot) {
        return desired.wants(slot)
                || (!desired.lost(slot.datacenter())
                        && obstacle(slot.datacenter()).isPresent());
    }

    private Optional<Step.Action> stay(Seat seat) {
        return observed.contactWithQuorum()
                .filter(_ -> desired.wants(seat.slot()) && !observed.volumeGone(seat))
                .filter(_ -> observed.member(seat.hostId())
                        .filter(member -> member.state() == Ring.Member.State.LEAVING && member.tokens() > 0)
                        .isPresent())
                .map(node -> new Step.Stay(desired.names().pod(seat.slot()), node.address(), seat.hostId()));
    }

    /** The claim is recorded first: once the node has left, nothing else tells that it handed its data over. */
    private Optional<Step.Action> next(String datacenter) {
        Seat seat = surplus(datacenter).getLast();
        Optional<Claim> claim = observed.claim(seat.slot());
        if (claim.isEmpty() || !dispensable(seat.slot()) || !everyoneServes(datacenter)) {
            return Optional.empty();
        }
        if (!claim.get().uid().equals(seat.leavingClaim())) {
            return observed.ledger()
                    .map(ledger -> new Step.Remember(
                            ledger.with(seat.withLeavingClaim(claim.get().uid()))));
        }
        return observed.pod(seat.slot())
                .flatMap(observed::seated)
                .map(node -> new Step.Decommission(
                        desired.names().pod(seat.slot()), node.address(), seat.hostId(), refusal(datacenter)));
    }

    /**
     * A move that had to wait for a member would hold up those of every other datacenter. And a datacenter that is
     * exchanged for a new one must not leave before that has joined.
     */
    private boolean everyoneServes(String datacenter) {
        Stream<Slot> staying = IntStream.range(0, desired.nodes(datacenter)).mapToObj(i -> new Slot(datacenter, i));
        return Stream.concat(staying, surplus(datacenter).stream().map(Seat::slot))
                        .allMatch(this::serves)
                && desired.slots().anyMatch(this::serves);
    }

    private boolean serves(Slot slot) {
        return observed.pod(slot).filter(observed::serves).isPresent();
    }

    private Optional<Finding> obstacle(String datacenter) {
        int nodes = desired.nodes(datacenter);
        List<Replication> tooWide = observed.keyspaces()
                .filter(keyspace -> keyspace.in(datacenter) > nodes
                        || keyspace.anywhere() > desired.slots().count())
                .toList();
        return tooWide.stream()
                .filter(keyspace -> keyspace.wantedIn(datacenter) > nodes || keyspace.anywhere() > 0)
                .findFirst()
                .map(keyspace -> tooFewNodes(datacenter, keyspace))
                .or(() -> tooWide.stream()
                        .findFirst()
                        .map(keyspace -> Reason.PROGRESSING.because(
                                "Datacenter %s keeps its nodes until keyspace %s has its new replication.",
                                datacenter, keyspace.keyspace())))
                .or(() -> tooLittleDisk(datacenter));
    }

    private Finding tooFewNodes(String datacenter, Replication keyspace) {
        int nodes = desired.nodes(datacenter);
        if (keyspace.anywhere() > 0) {
            return refusal(datacenter)
                    .because(
                            "Datacenter %s keeps its nodes, since keyspace %s has %d replicas and the cluster would have fewer nodes. Lower its replication, or take the edit back.",
                            datacenter, keyspace.keyspace(), keyspace.anywhere());
        }
        return nodes == 0
                ? Reason.DATACENTER_REMOVAL_REFUSED.because(
                        "Datacenter %s keeps running, since keyspace %s has replicas there. Remove it from that keyspace's replication, or put it back in spec.datacenters.",
                        datacenter, keyspace.keyspace())
                : Reason.SHRINK_REFUSED.because(
                        "Datacenter %s cannot shrink to %d, since keyspace %s has %d replicas there. Lower its replication, or raise nodes again.",
                        datacenter, nodes, keyspace.keyspace(), keyspace.in(datacenter));
    }

    /** Not judged during a move, when the moving data is counted twice. */
    private Optional<Finding> tooLittleDisk(String datacenter) {
        var volumes = new Volumes(desired, observed);
        if (desired.nodes(datacenter) == 0
                || observed.move().isPresent()
                || fits(datacenter, volumes.size(datacenter))) {
            return Optional.empty();
        }
        return Optional.of(
                fits(datacenter, desired.storage(datacenter).quantity())
                        ? Reason.VOLUME_GROWING.because(
                                "Datacenter %s shrinks once its volumes have grown.", datacenter)
                        : Reason.SHRINK_REFUSED.because(
                                "Datacenter %s cannot shrink to %d, since its data would fill more than %d%% of volumes of %s. Raise storage.size, or raise nodes again.",
                                datacenter, desired.nodes(datacenter), FULLEST_PERCENT, volumes.size(datacenter)));
    }

    private boolean fits(String datacenter, Quantity volume) {
        long bytes =
                observed.members(datacenter).mapToLong(Ring.Member::bytesOnDisk).sum();
        return 100.0 * bytes / desired.nodes(datacenter)
                <= FULLEST_PERCENT * volume.getNumericalAmount().doubleValue();
    }

    private Reason refusal(String datacenter) {
        return desired.nodes(datacenter) == 0 ? Reason.DATACENTER_REMOVAL_REFUSED : Reason.SHRINK_REFUSED;
    }

    private Stream<String> datacenters() {
        return observed.seats()
                .filter(this::isSurplus)
                .map(seat -> seat.slot().datacenter())
                .distinct();
    }

    private List<Seat> surplus(String datacenter) {
        return observed.seats(datacenter).filter(this::isSurplus).toList();
    }

    private boolean isSurplus(Seat seat) {
        return !seat.hasDeparted()
                && !desired.wants(seat.slot())
                && !desired.lost(seat.slot().datacenter());
    }
}
