package dev.ringfort.cluster.movement;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.Move;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.ring.Balance;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Replication;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The changes of metadata that begin a move, take it through its phases, and end it. */
final class MoveSteps {
    private MoveSteps() {}

    /** Whether a move may begin, or the one under way may be changed. */
    static boolean isOpen(Metadata metadata) {
        return metadata.move() == null || metadata.move().phase() == Move.Phase.FILLING;
    }

    /** Gives a member its tokens in the new placement. Only while the move {@link #isOpen}. */
    static Metadata reassign(Metadata metadata, Member next) {
        Move move = Objects.requireNonNullElse(metadata.move(), Move.BEGINNING);
        SortedMap<HostId, List<Token>> former = new TreeMap<>(move.formerTokens());
        former.putIfAbsent(next.id(), metadata.member(next.id()).tokens());
        return metadata.with(next).withMove(move.withFormerTokens(former));
    }

    /** Moves a few more tokens, if the datacenter's nodes would otherwise be uneven. */
    static Metadata balance(Metadata metadata, String datacenter) {
        List<Integer> factors = metadata.schema().keyspaces().values().stream()
                .map(keyspace -> switch (keyspace.replication()) {
                    case Replication.Simple(int factor) -> factor;
                    case Replication.ByDatacenter spread -> spread.factorIn(datacenter);
                })
                .toList();
        Metadata next = metadata;
        for (Owner owner : Balance.of(
                metadata.members().values().stream().map(Member::asOwner).toList(), datacenter, factors)) {
            Member member = metadata.member(owner.id());
            next = owner.tokens().equals(member.tokens()) ? next : reassign(next, member.withTokens(owner.tokens()));
        }
        return next;
    }

    /**
     * Takes the tokens of those that are to lose them. A leaving member waits for a move of its own. A lost one does not:
     * no data may be moved to it, and the move under way may be waiting for it.
     */
    static Metadata proceed(Metadata metadata) {
        if (!isOpen(metadata)) {
            return metadata;
        }
        Metadata next = metadata;
        SortedSet<String> shrunk = new TreeSet<>();
        for (Member member : metadata.members().values()) {
            boolean isDue = member.state() == Member.State.LOST
                    || (member.state() == Member.State.LEAVING && metadata.move() == null);
            if (isDue && !member.tokens().isEmpty()) {
                next = reassign(next, member.withTokens(List.of()));
                shrunk.add(member.location().datacenter());
            }
            if (member.state() == Member.State.LOST && !next.hasTokens(member.id())) {
                next = next.without(member.id());
            }
        }
        for (String datacenter : shrunk) {
            next = balance(next, datacenter);
        }
        return next;
    }

    /** Takes the move from its step to the next one, or to its end. */
    static Metadata advance(Metadata metadata) {
        Move move = requireNonNull(metadata.move());
        return switch (move.phase()) {
            case FILLING -> metadata.withMove(move.in(Move.Phase.SWITCHING));
            case RETURNING -> proceed(metadata.withMove(move.in(Move.Phase.FILLING)));
            case SWITCHING ->
                proceed(withEach(
                                metadata,
                                member -> member.state() == Member.State.JOINING
                                        ? member.in(Member.State.NORMAL)
                                        : member)
                        .withMove(null));
        };
    }

    /**
     * Whether a move that has switched must go back, because the new placement has lost a member and the old one may have
     * the last copy of what that took. It goes on if that would give up data which only the new placement still has.
     */
    static boolean mustReturn(Placement placement) {
        Metadata metadata = placement.metadata();
        return metadata.hasSwitched()
                && metadata.members().values().stream()
                        .anyMatch(member -> member.state() == Member.State.LOST
                                && !member.tokens().isEmpty())
                && (!placement.keyspacesWith(Replicas::isOnlyInOld).isEmpty()
                        || placement.keyspacesWith(Replicas::isOnlyInNew).isEmpty());
    }

    static Metadata turnBack(Metadata metadata) {
        return metadata.withMove(requireNonNull(metadata.move()).in(Move.Phase.RETURNING));
    }

    /**
     * Gives every member its old tokens again, so those that were joining wait for another turn. That is safe while the
     * move is filling, since every write has met its level in the old placement all along.
     */
    static Metadata takeBackTokens(Metadata metadata) {
        Move move = metadata.move();
        if (move == null || move.phase() != Move.Phase.FILLING) {
            return metadata;
        }
        Metadata back = withEach(
                metadata,
                member -> metadata.former(member)
                        .in(member.state() == Member.State.JOINING ? Member.State.WAITING : member.state()));
        return proceed(back.withMove(unlessIdle(move.withFormerTokens(Collections.emptySortedMap()))));
    }

    static @Nullable Move unlessIdle(Move move) {
        return move.equals(Move.BEGINNING) ? null : move;
    }

    private static Metadata withEach(Metadata metadata, UnaryOperator<Member> change) {
        Metadata next = metadata;
        for (Member member : metadata.members().values()) {
            Member changed = change.apply(member);
            next = changed.equals(member) ? next : next.with(changed);
        }
        return next;
    }
}
