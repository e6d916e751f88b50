package dev.ringfort.cluster.placement;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import java.util.Arrays;
import java.util.List;

/** The whole ring for one replication setting, cut wherever the replicas change. */
public final class ReplicaMap {
    private final List<Replicas> ranges;
    private final List<Replicas> moving;
    private final long[] ends;

    ReplicaMap(List<Replicas> ranges) {
        this.ranges = List.copyOf(ranges);
        this.moving = ranges.stream()
                .filter(Replicas::isMoving)
                .map(Replicas::concerned)
                .toList();
        this.ends =
                ranges.stream().mapToLong(each -> each.range().end().value()).toArray();
    }

    public Replicas at(Token token) {
        int index = Arrays.binarySearch(ends, token.value());
        return ranges.get(index >= 0 ? index : -index - 1);
    }

    public List<Replicas> ranges() {
        return ranges;
    }

    /** Each with only the replicas that its move needs. */
    public List<Replicas> moving() {
        return moving;
    }

    /** The tokens whose writes reach the node. */
    public TokenSet heldBy(HostId id) {
        return new TokenSet(ranges.stream()
                .filter(each -> each.includes(id))
                .map(Replicas::range)
                .toList());
    }

    /** Whether no other node holds, or is about to hold, any range that this one does. */
    public boolean isHeldAloneBy(HostId id) {
        return ranges.stream().noneMatch(each -> each.writers().size() > 1 && each.includes(id));
    }

    /** The tokens, cut wherever the replicas change. */
    public List<TokenRange> split(TokenSet tokens) {
        return ranges.stream()
                .flatMap(each ->
                        tokens.ranges().stream().filter(each.range()::overlaps).map(each.range()::within))
                .toList();
    }
}
