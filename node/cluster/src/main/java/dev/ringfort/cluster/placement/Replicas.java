package dev.ringfort.cluster.placement;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import java.util.List;

/**
 * Who holds one range of a keyspace. Unless a move changes that, all four are the same nodes.
 *
 * @param before under the old placement
 * @param after under the new placement
 * @param readers whichever of those two serves reads now
 * @param writers everyone in either, nearest first
 */
public record Replicas(TokenRange range, Holders before, Holders after, Holders readers, List<Owner> writers) {
    public boolean isMoving() {
        return writers.size() != before.nodes().size()
                || writers.size() != after.nodes().size();
    }

    public boolean includes(HostId id) {
        return writers.stream().anyMatch(owner -> owner.id().equals(id));
    }

    public List<Owner> newcomers() {
        return after.nodes().stream()
                .filter(owner -> !before.nodes().contains(owner))
                .toList();
    }

    Replicas extendedTo(Token end) {
        return new Replicas(new TokenRange(range.start(), end), before, after, readers, writers);
    }
}
