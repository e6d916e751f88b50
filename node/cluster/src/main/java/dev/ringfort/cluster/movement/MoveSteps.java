package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.Move;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.cluster.ring.TokenAllocator;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Schema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The changes of metadata that make up a move. Each does nothing unless the metadata is at the step before it. */
public final class MoveSteps {
    private MoveSteps() {}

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

    static Metadata beginJoin(Metadata metadata, Epoch emptiedAt, HostId id, RandomGenerator random) {
        Member member = metadata.member(id);
        if (metadata.move() != null
                || !metadata.placementEpoch().equals(emptiedAt)
                || member.state() != Member.State.WAITING) {
            return metadata;
        }
        List<Owner> ring = metadata.readMembers().stream().map(Member::asOwner).toList();
        List<Token> tokens = TokenAllocator.allocate(ring, member.location(), random);
        return metadata.with(new Member(id, member.location(), Member.State.JOINING, tokens))
                .withMove(new Move(id, Move.Phase.FILLING));
    }

    /**
     * Installs a schema, and begins a move if it changes a keyspace's replication.
     *
     * @throws MoveRefusedException if it would have to while another is under way
     */
    static Metadata changeSchema(Metadata metadata, Schema next, HostId driver) {
        SortedMap<String, Replication> former = new TreeMap<>();
        for (Keyspace old : metadata.schema().keyspaces().values()) {
            if (next.keyspace(old.name())
                    .filter(now -> !now.replication().equals(old.replication()))
                    .isPresent()) {
                former.put(old.name(), old.replication());
            }
        }
        Move move = metadata.move();
        if (move == null) {
            return metadata.withSchema(next)
                    .withMove(former.isEmpty() ? null : new Move(driver, Move.Phase.FILLING, former));
        }
        if (!former.isEmpty()) {
            if (undoes(move, next, former.keySet())) {
                return metadata.withSchema(next).withMove(null);
            }
            throw new MoveRefusedException(
                    move.formerReplication().isEmpty()
                            ? "Data is still moving to node %s, which is joining. Try again when it has joined."
                                    .formatted(move.driver())
                            : "Data is still moving for the new replication of %s, which waits while one of its replicas is down. Try again when that is done, or set that replication back."
                                    .formatted(String.join(
                                            ", ", move.formerReplication().keySet())));
        }
        // A keyspace that is dropped and made again has no past.
        former.putAll(move.formerReplication());
        former.keySet().retainAll(next.keyspaces().keySet());
        return metadata.withSchema(next).withMove(new Move(move.driver(), move.phase(), former));
    }

    /** Until reads switch, the old placement is whole, so a change of replication can simply be taken back. */
    private static boolean undoes(Move move, Schema next, Set<String> changed) {
        return move.phase() == Move.Phase.FILLING
                && changed.equals(move.formerReplication().keySet())
                && changed.stream()
                        .allMatch(name -> next.keyspace(name)
                                .map(Keyspace::replication)
                                .equals(Optional.ofNullable(
                                        move.formerReplication().get(name))));
    }

    /** Takes the move from the step that began at the epoch to the next one, or to its end. */
    static Metadata advance(Metadata metadata, Epoch step) {
        Move move = moveAt(metadata, step);
        if (move == null) {
            return metadata;
        }
        if (move.phase() == Move.Phase.FILLING) {
            return metadata.withMove(new Move(move.driver(), Move.Phase.SWITCHING, move.formerReplication()));
        }
        Member driver = metadata.member(move.driver());
        return metadata.with(new Member(driver.id(), driver.location(), Member.State.NORMAL, driver.tokens()))
                .withMove(null);
    }

    /**
     * Deals with a driver that has been down for long. Another member takes over a change of replication. A join that is
     * still filling is given up, which is safe because every write has met its level in the old placement all along.
     */
    static Metadata withoutDriver(Metadata metadata, Epoch step, HostId successor) {
        Move move = moveAt(metadata, step);
        if (move == null) {
            return metadata;
        }
        Member driver = metadata.member(move.driver());
        if (driver.state() == Member.State.NORMAL) {
            return metadata.withMove(new Move(successor, move.phase(), move.formerReplication()));
        }
        return move.phase() == Move.Phase.FILLING
                ? metadata.with(new Member(driver.id(), driver.location(), Member.State.WAITING, List.of()))
                        .withMove(null)
                : metadata;
    }

    private static @Nullable Move moveAt(Metadata metadata, Epoch step) {
        return metadata.placementEpoch().equals(step) ? metadata.move() : null;
    }
}
