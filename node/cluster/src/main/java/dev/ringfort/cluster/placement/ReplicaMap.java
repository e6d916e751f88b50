package dev.ringfort.cluster.placement;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import java.util.Arrays;
import java.util.List;

/** The whole ring for one replication setting, cut wherever the replicas change. */
public final class ReplicaMap {
    private final List<Replicas> ranges;
    private final long[] ends;

    ReplicaMap(List<Replicas> ranges) {
        this.ranges = List.copyOf(ranges);
        this.ends =
                ranges.stream().mapToLong(each -> each.range().end().value()).toArray();
    }

    public Replicas at(Token token) {
        int index = Arrays.binarySearch(ends, token.value());
        return ranges.get(index >= 0 ? index : -index - 1);
    }

    public List<Replicas> moving() {
        return ranges.stream().filter(Replicas::isMoving).toList();
    }

    /** The ranges whose writes reach the node, in order. */
    public List<TokenRange> heldBy(HostId id) {
        return ranges.stream()
                .filter(each ->
                        each.writers().stream().anyMatch(owner -> owner.id().equals(id)))
                .map(Replicas::range)
                .toList();
    }
}
