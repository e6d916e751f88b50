package dev.ringfort.operator.ledger;

import dev.ringfort.operator.manifest.Slot;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's identity, and who has been invited into it. A node is written here before it is enrolled, so whatever
 * happens next, a pod that later turns up empty is known to have had a predecessor.
 *
 * @param founderClaim the UID of the one claim whose node may found the cluster
 */
public record Ledger(UUID clusterId, @Nullable String founderClaim, List<Seat> seats) {

    /**
     * The node that a slot has been given to.
     *
     * @param joined whether it has been seen in the ring, after which it may hold data
     */
    public record Seat(Slot slot, UUID hostId, boolean joined) {}

    public Ledger {
        seats = seats.stream().sorted(Comparator.comparing(Seat::slot)).toList();
    }

    public static Ledger blank(UUID clusterId) {
        return new Ledger(clusterId, null, List.of());
    }

    /** Once true, it stays true: the cluster is never founded again. */
    public boolean founded() {
        return seats.stream().anyMatch(Seat::joined);
    }

    public Optional<Seat> seat(Slot slot) {
        return seats.stream().filter(seat -> seat.slot().equals(slot)).findFirst();
    }

    public Optional<Seat> seatOf(UUID hostId) {
        return seats.stream().filter(seat -> seat.hostId().equals(hostId)).findFirst();
    }

    public Ledger with(Seat seat) {
        Stream<Seat> others = seats.stream().filter(other -> !other.slot().equals(seat.slot()));
        return new Ledger(
                clusterId, founderClaim, Stream.concat(others, Stream.of(seat)).toList());
    }

    /** Gives the intent to found to one node. Until the cluster is founded, no other has a seat. */
    public Ledger withFounder(String claimUid, Slot slot, UUID hostId) {
        if (founded()) {
            throw new IllegalStateException("cluster " + clusterId + " has been founded already");
        }
        return new Ledger(clusterId, claimUid, List.of(new Seat(slot, hostId, false)));
    }
}
