package dev.ringfort.admin;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The one move of data that is under way. The members' states say who is joining, leaving or lost.
 *
 * @param keyspaces those whose replication is changing
 * @param transfers one for each node that is receiving data, once it has begun to
 * @param obstacle what the move is waiting for, if anything
 */
public record Move(
        Step step,
        List<String> keyspaces,
        List<Transfer> transfers,
        @Nullable String obstacle) {
    public enum Step {
        /** The old replicas are made equal. */
        MERGING,
        /** The new replicas copy the data. */
        COPYING,
        /** Reads go over to the new replicas. From here on the move cannot be cancelled. */
        SWITCHING
    }

    /** What one node has received. The total is an estimate. */
    public record Transfer(UUID hostId, long copiedBytes, long totalBytes) {}

    public Move {
        Fields.require(step, "step");
        Fields.require(keyspaces, "keyspaces");
        Fields.require(transfers, "transfers");
        keyspaces = List.copyOf(keyspaces);
        transfers = List.copyOf(transfers);
    }

    /** From 0 to 100. */
    public int percent() {
        long copied = transfers.stream().mapToLong(Transfer::copiedBytes).sum();
        long total = transfers.stream().mapToLong(Transfer::totalBytes).sum();
        return step == Step.SWITCHING ? 100 : Math.clamp(100 * copied / Math.max(1, total), 0, 99);
    }
}
