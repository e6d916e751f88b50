package dev.ringfort.admin;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The cluster's members, as one node sees them.
 *
 * @param departed the nodes that have left or been declared lost, and can never return. A lost one is among the members
 *     too, until its data has been made good.
 * @param move absent while no data moves
 */
public record Ring(
        UUID clusterId,
        String clusterName,
        Epoch epoch,
        List<Member> members,
        List<UUID> departed,
        @Nullable Move move) {

    public Ring {
        Fields.require(clusterId, "clusterId");
        Fields.require(epoch, "epoch");
        Fields.require(members, "members");
        Fields.require(departed, "departed");
        members = List.copyOf(members);
        departed = List.copyOf(departed);
    }

    public Optional<Member> member(UUID hostId) {
        return members.stream().filter(member -> member.hostId().equals(hostId)).findAny();
    }

    public boolean isIn(UUID hostId, Member.State state) {
        return member(hostId).filter(member -> member.state() == state).isPresent();
    }

    /** Whether the answering node hears from most of the metadata's voters. If it knows of none, it does not. */
    public boolean hasQuorum() {
        List<Member> voters = members.stream().filter(Member::voter).toList();
        return voters.stream().filter(Member::up).count() > voters.size() / 2;
    }

    /** The version of the metadata. Of two views, the one with the greater epoch is the newer. */
    public record Epoch(long generation, long number) implements Comparable<Epoch> {
        private static final Comparator<Epoch> ORDER =
                Comparator.comparingLong(Epoch::generation).thenComparingLong(Epoch::number);

        @Override
        public int compareTo(Epoch other) {
            return ORDER.compare(this, other);
        }

        @Override
        public String toString() {
            return generation + "." + number;
        }
    }

    /**
     * One node of the ring.
     *
     * @param address the IP address at which it was last heard of, if it has been
     * @param up whether the answering node hears from it
     * @param voter whether it votes on changes to the metadata
     * @param tokens how many tokens it has
     * @param share the part of its datacenter's ring that its tokens cover, from 0 to 1
     * @param purgeLagSeconds no tombstone younger than this can be purged, on account of this member; 0 if unknown
     */
    public record Member(
            UUID hostId,
            @Nullable String address,
            String datacenter,
            String rack,
            State state,
            boolean up,
            boolean voter,
            int tokens,
            double share,
            long bytesOnDisk,
            long purgeLagSeconds) {

        public enum State {
            /** Registered, and waiting for its turn to join. */
            WAITING,
            /** Takes writes while it receives its data; serves no reads. */
            JOINING,
            NORMAL,
            /** Asked to leave. It serves until its data has moved, and is then without tokens for a moment. */
            LEAVING,
            /** Shut out for good, while the other replicas make up for its data. */
            LOST
        }

        public Member {
            Fields.require(hostId, "hostId");
            Fields.require(datacenter, "datacenter");
            Fields.require(rack, "rack");
            Fields.require(state, "state");
        }
    }
}
