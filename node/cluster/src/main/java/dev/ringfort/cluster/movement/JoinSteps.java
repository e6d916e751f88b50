package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.Move;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.cluster.ring.TokenAllocator;
import dev.ringfort.core.data.Token;
import java.util.List;
import java.util.random.RandomGenerator;

/** The changes of metadata by which a node joins. Each does nothing unless the metadata is at the step before it. */
public final class JoinSteps {
    private JoinSteps() {}

    /** The first metadata of a cluster, whose founder has nothing to wait for. */
    public static Metadata found(
            ClusterId cluster, String name, HostId self, Location location, RandomGenerator random) {
        List<Token> tokens = TokenAllocator.allocate(List.of(), location, random);
        return Metadata.first(cluster, name, new Member(self, location, Member.State.NORMAL, tokens));
    }

    static Metadata admit(Metadata metadata, HostId id, Location location) {
        return metadata.members().containsKey(id)
                ? metadata
                : metadata.with(new Member(id, location, Member.State.WAITING, List.of()));
    }

    static Metadata begin(Metadata metadata, HostId id, RandomGenerator random) {
        Member member = metadata.member(id);
        if (metadata.move() != null || member.state() != Member.State.WAITING) {
            return metadata;
        }
        List<Owner> ring = metadata.readMembers().stream().map(Member::asOwner).toList();
        List<Token> tokens = TokenAllocator.allocate(ring, member.location(), random);
        return metadata.with(new Member(id, member.location(), Member.State.JOINING, tokens))
                .withMove(new Move(id, Move.Phase.FILLING));
    }

    /** Gives up the filling that began at the epoch. Every write has met its level in the old placement all along. */
    static Metadata abandon(Metadata metadata, Epoch began) {
        Move move = metadata.move();
        if (move == null
                || move.phase() != Move.Phase.FILLING
                || !metadata.placementEpoch().equals(began)) {
            return metadata;
        }
        Location location = metadata.member(move.driver()).location();
        return metadata.with(new Member(move.driver(), location, Member.State.WAITING, List.of()))
                .withMove(null);
    }

    /** Only for the very filling that began at the epoch, not for one that was abandoned and begun again. */
    static Metadata switchReads(Metadata metadata, HostId id, Epoch began) {
        return metadata.placementEpoch().equals(began)
                ? metadata.withMove(new Move(id, Move.Phase.SWITCHING))
                : metadata;
    }

    static Metadata finish(Metadata metadata, HostId id) {
        Member member = metadata.member(id);
        return new Move(id, Move.Phase.SWITCHING).equals(metadata.move())
                ? metadata.with(new Member(id, member.location(), Member.State.NORMAL, member.tokens()))
                        .withMove(null)
                : metadata;
    }
}
