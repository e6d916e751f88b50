package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.cluster.ring.TokenAllocator;
import dev.ringfort.core.data.Token;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;

/** The changes of metadata by which members come and go. Each can be repeated. */
public final class MemberSteps {
    private MemberSteps() {}

    /** The first metadata of a cluster, whose founder has nothing to wait for. */
    public static Metadata found(
            ClusterId cluster, String name, HostId self, Location location, RandomGenerator random) {
        List<Token> tokens = TokenAllocator.allocate(List.of(), location, random);
        return Metadata.first(cluster, name, new Member(self, location, Member.State.NORMAL, tokens));
    }

    static Metadata admit(Metadata metadata, HostId id, Location location) {
        return metadata.members().containsKey(id) || metadata.hasDeparted(id)
                ? metadata
                : metadata.with(new Member(id, location, Member.State.WAITING, List.of()));
    }

    /** @param emptiedAt the placement under which the node dropped all that it had */
    static Metadata join(Metadata metadata, Epoch emptiedAt, HostId id, RandomGenerator random) {
        if (metadata.move() != null || !isReady(metadata, emptiedAt, id)) {
            return metadata;
        }
        List<Owner> ring =
                metadata.members().values().stream().map(Member::asOwner).toList();
        return withTokens(
                metadata, id, TokenAllocator.allocate(ring, metadata.member(id).location(), random));
    }

    /** Whether a node could have the member's tokens, now or once the current move has switched. */
    static boolean isReplaceable(Metadata metadata, HostId old) {
        Member member = metadata.members().get(old);
        return member != null
                && (!metadata.hasDeparted(old)
                        || !member.tokens().isEmpty()
                        || !inheritance(metadata, member).isEmpty());
    }

    /** Declares a member lost, and gives the heir its tokens unless it has to wait for them. */
    static Metadata replace(Metadata metadata, Epoch emptiedAt, HostId heir, HostId old) {
        if (!isReady(metadata, emptiedAt, heir) || !isReplaceable(metadata, old)) {
            return metadata;
        }
        Member gone = metadata.member(old).in(Member.State.LOST);
        List<Token> tokens = inheritance(metadata, gone);
        Metadata next = metadata.with(gone).departing(old);
        return MoveSteps.proceed(
                MoveSteps.isOpen(metadata) && !tokens.isEmpty()
                        ? withTokens(MoveSteps.reassign(next, gone.withTokens(List.of())), heir, tokens)
                        : next);
    }

    /** @throws MoveRefusedException unless each is a member, or has been one */
    static Metadata lose(Metadata metadata, List<HostId> ids) {
        Metadata next = metadata;
        for (HostId id : ids) {
            if (!metadata.hasDeparted(id)) {
                next = next.with(known(metadata, id).in(Member.State.LOST)).departing(id);
            }
        }
        return MoveSteps.proceed(next);
    }

    static Metadata leave(Metadata metadata, HostId id, boolean force) {
        if (metadata.hasDeparted(id) || known(metadata, id).state() == Member.State.LEAVING) {
            return metadata;
        }
        if (metadata.member(id).state() != Member.State.NORMAL) {
            throw MoveRefusedException.forNow(
                    "This node is still joining. Wait for that, or stop it and run `ringfort admin removenode " + id
                            + "`.");
        }
        Metadata next = metadata.with(metadata.member(id).in(Member.State.LEAVING));
        Safety.requireEnoughNodesAfter(next, metadata.member(id).location().datacenter(), force);
        return MoveSteps.proceed(next);
    }

    /** Takes back {@link #leave}. */
    static Metadata stay(Metadata metadata, List<HostId> ids) {
        Metadata next = metadata;
        boolean begun = false;
        for (HostId id : ids) {
            if (metadata.hasDeparted(id) || known(metadata, id).state() == Member.State.LEAVING) {
                if (metadata.hasDeparted(id)
                        || metadata.asRead(metadata.member(id)).tokens().isEmpty()) {
                    throw MoveRefusedException.because("Node " + id
                            + " has handed its data over already, and cannot stay. Add a new node instead.");
                }
                if (!MoveSteps.isOpen(metadata)) {
                    throw MoveRefusedException.forNow("The move is between two steps. Try again in a moment.");
                }
                next = next.with(metadata.member(id).in(Member.State.NORMAL));
                begun |= metadata.member(id).tokens().isEmpty();
            }
        }
        return begun ? MoveSteps.takeBackTokens(next) : next;
    }

    /** The last step of a leaving member. */
    static Metadata depart(Metadata metadata, HostId id) {
        return metadata.hasHandedOver(id) ? metadata.without(id).departing(id) : metadata;
    }

    private static boolean isReady(Metadata metadata, Epoch emptiedAt, HostId id) {
        return metadata.placementEpoch().equals(emptiedAt)
                && !metadata.hasDeparted(id)
                && metadata.member(id).state() == Member.State.WAITING;
    }

    private static Metadata withTokens(Metadata metadata, HostId id, List<Token> tokens) {
        Member member = metadata.member(id).in(Member.State.JOINING).withTokens(tokens);
        return MoveSteps.balance(
                MoveSteps.reassign(metadata, member), member.location().datacenter());
    }

    /** A member's tokens, also once a move has begun to give them up, unless another member has taken any. */
    private static List<Token> inheritance(Metadata metadata, Member member) {
        if (!member.tokens().isEmpty()) {
            return member.tokens();
        }
        List<Token> former = metadata.former(member).tokens();
        return metadata.members().values().stream().allMatch(other -> Collections.disjoint(other.tokens(), former))
                ? former
                : List.of();
    }

    private static Member known(Metadata metadata, HostId id) {
        Member member = metadata.members().get(id);
        if (member == null) {
            throw MoveRefusedException.because(
                    "The cluster has no member " + id + ". `ringfort admin status` shows the host ids.");
        }
        return member;
    }
}
