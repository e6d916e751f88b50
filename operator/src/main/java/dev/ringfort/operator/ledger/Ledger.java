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

    /** How far a node has come. It never goes back. */
    public enum Standing {
        /** It may be enrolled, and has not been seen in the ring. */
        INVITED,
        /** It has been seen in the ring, so it may hold data. */
        JOINED,
        /** It can never return. The seat stays for as long as its volume does, so that no pod is started on that. */
        DEPARTED
    }

    /**
     * The node that a slot has been given to.
     *
     * @param replaces the member whose place an invited node is to take
     * @param leavingClaim the UID of its claim, while it is meant to hand its data over. Only this claim is deleted once
     *     it has departed: the volume of a node that was declared lost may hold the last copy of something.
     */
    public record Seat(
            Slot slot,
            UUID hostId,
            Standing standing,
            @Nullable UUID replaces,
            @Nullable String leavingClaim) {

        public static Seat invited(Slot slot, UUID hostId, @Nullable UUID replaces) {
            return new Seat(slot, hostId, Standing.INVITED, replaces, null);
        }

        public static Seat joined(Slot slot, UUID hostId) {
            return new Seat(slot, hostId, Standing.JOINED, null, null);
        }

        public Seat asDeparted() {
            return new Seat(slot, hostId, Standing.DEPARTED, null, leavingClaim);
        }

        public Seat withLeavingClaim(@Nullable String claimUid) {
            return new Seat(slot, hostId, standing, replaces, claimUid);
        }

        public boolean hasDeparted() {
            return standing == Standing.DEPARTED;
        }
    }

    public Ledger {
        seats = seats.stream().sorted(Comparator.comparing(Seat::slot)).toList();
    }

    public static Ledger blank(UUID clusterId) {
        return new Ledger(clusterId, null, List.of());
    }

    /** Once true, it stays true: the cluster is never founded again. */
    public boolean founded() {
        return seats.stream().anyMatch(seat -> seat.standing() != Standing.INVITED || seat.replaces() != null);
    }

    public Optional<Seat> seat(Slot slot) {
        return seats.stream().filter(seat -> seat.slot().equals(slot)).findFirst();
    }

    public Optional<Seat> seatOf(UUID hostId) {
        return seats.stream().filter(seat -> seat.hostId().equals(hostId)).findFirst();
    }

    public Ledger with(Seat seat) {
        return withSeats(Stream.concat(others(seat.slot()), Stream.of(seat)).toList());
    }

    public Ledger withSeats(List<Seat> seats) {
        return new Ledger(clusterId, founderClaim, seats);
    }

    /** Gives the intent to found to one node. Until the cluster is founded, no other has a seat. */
    public Ledger withFounder(String claimUid, Slot slot, UUID hostId) {
        if (founded()) {
            throw new IllegalStateException("cluster " + clusterId + " has been founded already");
        }
        return new Ledger(clusterId, claimUid, List.of(Seat.invited(slot, hostId, null)));
    }

    private Stream<Seat> others(Slot slot) {
        return seats.stream().filter(other -> !other.slot().equals(slot));
    }
}
