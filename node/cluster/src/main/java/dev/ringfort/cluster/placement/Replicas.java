package dev.ringfort.cluster.placement;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Who holds one range of a keyspace. Unless a move changes that, all four are the same nodes. A lost member is in none.
 *
 * @param before under the old placement
 * @param after under the new placement
 * @param readers whichever of those two serves reads now
 * @param writers everyone in either, nearest first
 */
public record Replicas(
        TokenRange range, Holders before, Holders after, Holders readers, List<Owner> writers, Change change) {
    public enum Change {
        NONE,
        /** Nodes take each other's place within their datacenters, and none is lost. */
        SWAP,
        OTHER
    }

    /** The same nodes in both placements. */
    public static Replicas of(TokenRange range, Holders holders) {
        return new Replicas(range, holders, holders, holders, holders.nodes(), Change.NONE);
    }

    public boolean isMoving() {
        return change != Change.NONE;
    }

    public boolean isOnlyInOld() {
        return after.nodes().isEmpty() && !before.nodes().isEmpty();
    }

    public boolean isOnlyInNew() {
        return before.nodes().isEmpty() && !after.nodes().isEmpty();
    }

    public boolean isNewTo(HostId id) {
        return newcomers().stream().anyMatch(owner -> owner.id().equals(id));
    }

    public boolean includes(HostId id) {
        return writers.stream().anyMatch(owner -> owner.id().equals(id));
    }

    public List<Owner> newcomers() {
        return after.nodes().stream()
                .filter(owner -> !before.nodes().contains(owner))
                .toList();
    }

    /**
     * The part that a move needs. A swap leaves out the other datacenters: each newcomer gets all that its own had, so no
     * write ends up with fewer copies in any. One datacenter can therefore grow or shrink while another is down.
     */
    Replicas concerned() {
        if (change != Change.SWAP) {
            return this;
        }
        List<String> changing =
                newcomers().stream().map(owner -> owner.location().datacenter()).toList();
        UnaryOperator<List<Owner>> there = nodes -> nodes.stream()
                .filter(owner -> changing.contains(owner.location().datacenter()))
                .toList();
        UnaryOperator<Holders> cut = holders -> new Holders(there.apply(holders.nodes()), holders.replication());
        return new Replicas(
                range, cut.apply(before), cut.apply(after), cut.apply(readers), there.apply(writers), change);
    }

    /** Whether the two differ in their ranges alone. */
    boolean isLike(Replicas other) {
        return before.equals(other.before) && after.equals(other.after) && change == other.change;
    }

    Replicas extendedTo(Token end) {
        return new Replicas(new TokenRange(range.start(), end), before, after, readers, writers, change);
    }
}
