package dev.ringfort.cluster.placement;

import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.schema.Replication;
import java.util.List;

/**
 * The holders of one range of a keyspace, each list nearest first. Unless the range is moving, all four are the same.
 *
 * @param before the holders under the old placement
 * @param after the holders under the new placement
 * @param readers whichever of those two serves reads now
 * @param writers everyone in either
 */
public record Replicas(
        TokenRange range,
        Replication replication,
        List<Owner> before,
        List<Owner> after,
        List<Owner> readers,
        List<Owner> writers) {

    public boolean isMoving() {
        return writers.size() != before.size() || writers.size() != after.size();
    }

    public List<Owner> newcomers() {
        return after.stream().filter(owner -> !before.contains(owner)).toList();
    }

    Replicas extendedTo(Token end) {
        return new Replicas(new TokenRange(range.start(), end), replication, before, after, readers, writers);
    }
}
