package dev.ringfort.cluster.metadata;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.List;
import java.util.Optional;

/**
 * Where a node stands in the metadata's history, which decides whether it may follow a recovery that it hears of.
 *
 * @param lastChange the id of the change that made its version
 * @param voter whether it votes in its generation
 */
public record Standing(Lineage lineage, Epoch epoch, long lastChange, boolean voter) {
    /** Why a node cannot follow. */
    public enum Bar {
        /** It voted before a recovery, and took no part in it. */
        LOST_VOTER,
        /** Following would undo changes that it has acted on: it might drop tables, or serve ranges that it gave up. */
        DIVERGED
    }

    public static Standing of(Metadata metadata, boolean voter) {
        return new Standing(metadata.lineage(), metadata.epoch(), latest(metadata.recentChanges()), voter);
    }

    /** What keeps the node that stands here out of a lineage that outranks its own, if anything does. */
    public Optional<Bar> barTo(Lineage winner, HostId node) {
        int shared = winner.sharedWith(lineage);
        List<Generation> missed =
                winner.recoveries().subList(shared, winner.recoveries().size());
        List<Generation> rivals =
                lineage.recoveries().subList(shared, lineage.recoveries().size());
        // The survivors may not have known every voter, but a voter knows that it is one.
        if (missed.stream().anyMatch(generation -> generation.lostVoters().contains(node))
                || (voter && rivals.isEmpty() && !missed.getFirst().survivors().contains(node))) {
            return Optional.of(Bar.LOST_VOTER);
        }
        // A rival generation in which nothing has changed holds only what it was formed from.
        Epoch at = epoch;
        long change = lastChange;
        for (Generation rival : rivals.reversed()) {
            if (!at.equals(rival.firstEpoch())) {
                return Optional.of(Bar.DIVERGED);
            }
            at = rival.base();
            change = latest(rival.baseChanges());
        }
        return missed.getFirst().inherits(at, change) ? Optional.empty() : Optional.of(Bar.DIVERGED);
    }

    public Bytes toBytes() {
        var out = new Encoder();
        lineage.encode(out);
        epoch.encode(out);
        return out.i64(lastChange).bool(voter).toBytes();
    }

    public static Standing fromBytes(Bytes bytes) {
        var in = new Decoder(bytes);
        return new Standing(Lineage.decode(in), Epoch.decode(in), in.i64(), in.bool());
    }

    private static long latest(List<Long> changes) {
        return changes.isEmpty() ? 0 : changes.getFirst();
    }
}
