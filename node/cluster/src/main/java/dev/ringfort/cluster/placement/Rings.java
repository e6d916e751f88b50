package dev.ringfort.cluster.placement;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.Move;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.cluster.ring.Ring;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.schema.Replication;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The rings before and after the current move, as seen from one node. Without a move they are the same. */
final class Rings {
    private final Ring before;
    private final Ring after;
    private final boolean switched;
    private final Comparator<Owner> nearestFirst;

    Rings(Metadata metadata, HostId self, Location here) {
        before = ringOf(metadata, member -> member.state() == Member.State.NORMAL);
        after = ringOf(metadata, member -> member.state() != Member.State.WAITING);
        switched = metadata.move() != null && metadata.move().phase() == Move.Phase.SWITCHING;
        // Among equals each node prefers the ids that follow its own, so that they do not all pick the same one.
        nearestFirst = Comparator.comparing((Owner owner) -> !owner.id().equals(self))
                .thenComparing(owner -> !owner.location().datacenter().equals(here.datacenter()))
                .thenComparing(owner -> !owner.location().equals(here))
                .thenComparing(owner -> owner.id().compareTo(self) < 0)
                .thenComparing(Owner::id);
    }

    ReplicaMap map(Replication former, Replication replication) {
        SortedSet<Token> ends = new TreeSet<>(before.tokens());
        ends.addAll(after.tokens());
        ends.add(Token.MAX);
        List<Replicas> ranges = new ArrayList<>();
        Token start = Token.MIN;
        for (Token end : ends) {
            Replicas next = replicasOf(new TokenRange(start, end), former, replication);
            if (!ranges.isEmpty()
                    && ranges.getLast().before().equals(next.before())
                    && ranges.getLast().after().equals(next.after())) {
                ranges.add(ranges.removeLast().extendedTo(end));
            } else {
                ranges.add(next);
            }
            start = end;
        }
        return new ReplicaMap(ranges);
    }

    private Replicas replicasOf(TokenRange range, Replication former, Replication replication) {
        var old = new Holders(sorted(before.replicas(range.end(), former).stream()), former);
        var next = new Holders(sorted(after.replicas(range.end(), replication).stream()), replication);
        List<Owner> either = sorted(
                Stream.concat(old.nodes().stream(), next.nodes().stream()).distinct());
        return new Replicas(range, old, next, switched ? next : old, either);
    }

    private List<Owner> sorted(Stream<Owner> owners) {
        return owners.sorted(nearestFirst).toList();
    }

    private static Ring ringOf(Metadata metadata, Predicate<Member> holdsTokens) {
        return Ring.of(metadata.members().values().stream()
                .filter(holdsTokens)
                .map(Member::asOwner)
                .toList());
    }
}
