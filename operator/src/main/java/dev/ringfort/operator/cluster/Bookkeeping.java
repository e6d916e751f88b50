package dev.ringfort.operator.cluster;

import dev.ringfort.admin.Ring;
import dev.ringfort.operator.ledger.Ledger;
import dev.ringfort.operator.ledger.Ledger.Seat;
import dev.ringfort.operator.ledger.Ledger.Standing;
import dev.ringfort.operator.survey.Answer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Brings the ledger up to what has been seen. It touches neither a node nor a volume. */
record Bookkeeping(Desired desired, Observed observed) {

    /** The ledger as it should be, unless it is that already. */
    Optional<Ledger> update() {
        return observed.ledger()
                .map(this::withWhatIsSeen)
                .or(this::firstLedger)
                .filter(updated -> !observed.ledger().equals(Optional.of(updated)));
    }

    /** Volumes may be there without a Secret. They decide: their cluster's id is taken over, unless all are empty. */
    private Optional<Ledger> firstLedger() {
        if (observed.confirmedEmpty()) {
            return Optional.of(Ledger.blank(desired.freshId()));
        }
        List<UUID> ids = observed.pods()
                .flatMap(pod -> pod.enrolled().stream())
                .map(Answer.Enrolled::clusterId)
                .distinct()
                .toList();
        return ids.size() == 1 ? Optional.of(withWhatIsSeen(Ledger.blank(ids.getFirst()))) : Optional.empty();
    }

    /** Also seats the nodes of this cluster that the ledger has missed. */
    private Ledger withWhatIsSeen(Ledger stored) {
        Ledger ledger = stored.withSeats(stored.seats().stream()
                .filter(seat -> !isOver(seat))
                .map(this::updated)
                .toList());
        for (NodePod pod : observed.pods().toList()) {
            if (observed.seat(pod.slot()).isEmpty()
                    && pod.answer() instanceof Answer.Enrolled node
                    && node.clusterId().equals(ledger.clusterId())
                    && ledger.seatOf(node.hostId()).isEmpty()) {
                ledger = ledger.with(Seat.joined(pod.slot(), node.hostId()));
            }
        }
        return ledger;
    }

    private Seat updated(Seat seat) {
        if (observed.hasDeparted(seat.hostId())) {
            return (observed.is(seat, Ring.Member.State.LOST) ? seat.withLeavingClaim(null) : seat).asDeparted();
        }
        return switch (seat.standing()) {
            case INVITED -> invited(seat);
            case JOINED -> joined(seat);
            case DEPARTED -> seat;
        };
    }

    private Seat invited(Seat seat) {
        if (observed.member(seat.hostId()).isPresent()) {
            return Seat.joined(seat.slot(), seat.hostId());
        }
        String datacenter = seat.slot().datacenter();
        if (desired.lost(datacenter)
                && observed.contactWithQuorum().isPresent()
                && observed.members(datacenter).allMatch(member -> observed.hasDeparted(member.hostId()))) {
            return seat.asDeparted();
        }
        // The old volume has been given back before its heir could take over.
        return observed.pod(seat.slot())
                .flatMap(NodePod::enrolled)
                .filter(node -> node.hostId().equals(seat.replaces()))
                .map(node -> Seat.joined(seat.slot(), node.hostId()))
                .orElse(seat);
    }

    /** Follows whether it is on its way out, whoever asked for that. In a lost datacenter nothing is handed over. */
    private Seat joined(Seat seat) {
        if (desired.lost(seat.slot().datacenter())) {
            return seat.withLeavingClaim(null);
        }
        // Only its own word ties the member to the claim, and shows that the view is no older than its own.
        if (observed.pod(seat.slot()).flatMap(observed::view).isEmpty()) {
            return seat;
        }
        if (observed.is(seat, Ring.Member.State.LEAVING)) {
            return seat.withLeavingClaim(
                    observed.claim(seat.slot()).map(Claim::uid).orElse(null));
        }
        return observed.is(seat, Ring.Member.State.NORMAL) && desired.wants(seat.slot())
                ? seat.withLeavingClaim(null)
                : seat;
    }

    /** A seat is over when its node's volume is, and the ring has no more use for the node. */
    private boolean isOver(Seat seat) {
        if (seat.leavingClaim() != null && seat.hasDeparted()) {
            return observed.claims().noneMatch(claim -> claim.uid().equals(seat.leavingClaim()));
        }
        if (seat.hasDeparted()) {
            return observed.claim(seat.slot()).isEmpty() || observed.volumeGone(seat);
        }
        return seat.standing() == Standing.INVITED
                && !desired.wants(seat.slot())
                && observed.volumeGone(seat)
                && observed.contactWithQuorum().isPresent()
                && observed.occupant(seat).isEmpty();
    }
}
