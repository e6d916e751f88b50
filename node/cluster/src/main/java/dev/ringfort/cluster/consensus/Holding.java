package dev.ringfort.cluster.consensus;

import dev.ringfort.cluster.identity.HostId;
import java.util.List;
import java.util.Optional;

/**
 * What a node has of the register.
 *
 * @param voters by its own log; none if it has no seat
 * @param latest the value if its whole log is committed. A follower learns of a commit only after it has happened, so
 *     whoever was told of one may rely on entries that the follower still takes for open.
 */
public record Holding(List<HostId> voters, Optional<Versioned> latest) {
    static final Holding NOTHING = new Holding(List.of(), Optional.empty());
}
