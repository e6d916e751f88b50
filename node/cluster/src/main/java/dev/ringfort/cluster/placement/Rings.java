package dev.ringfort.cluster.placement;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.cluster.ring.Ring;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.schema.Replication;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The rings before and after the current move, as seen from one node. Without a move they are the same. */
final class Rings {
    private final Ring before;
    private final Ring after;
    private final boolean switched;
    private final Comparator<Owner> nearestFirst;

    /** The members that are not lost. Each has one owner in both placements, though its tokens may differ. */
    private final Map<HostId, Owner> survivors = new HashMap<>();

    Rings(Metadata metadata, HostId self, Location here) {
        before = Ring.of(metadata.formerMembers().stream().map(Member::asOwner).toList());
        after = Ring.of(
                metadata.members().values().stream().map(Member::asOwner).toList());
        switched = metadata.hasSwitched();
        metadata.members().values().stream()
                .filter(member -> member.state() != Member.State.LOST)
                .forEach(member -> survivors.put(member.id(), member.asOwner()));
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
            ranges.add(
                    !ranges.isEmpty() && ranges.getLast().isLike(next)
                            ? ranges.removeLast().extendedTo(end)
                            : next);
            start = end;
        }
        return new ReplicaMap(ranges);
    }

    private Replicas replicasOf(TokenRange range, Replication former, Replication replication) {
        List<Owner> listed = before.replicas(range.end(), former);
        var old = new Holders(surviving(listed.stream()), former);
        var next = new Holders(surviving(after.replicas(range.end(), replication).stream()), replication);
        List<Owner> either = surviving(
                Stream.concat(old.nodes().stream(), next.nodes().stream()).distinct());
        Replicas.Change change = listed.size() > old.nodes().size() ? Replicas.Change.OTHER : change(old, next);
        return new Replicas(range, old, next, switched ? next : old, either, change);
    }

    private static Replicas.Change change(Holders old, Holders next) {
        if (old.equals(next)) {
            return Replicas.Change.NONE;
        }
        return old.replication().equals(next.replication()) && datacenters(old).equals(datacenters(next))
                ? Replicas.Change.SWAP
                : Replicas.Change.OTHER;
    }

    private static List<String> datacenters(Holders holders) {
        return holders.nodes().stream()
                .map(owner -> owner.location().datacenter())
                .sorted()
                .toList();
    }

    private List<Owner> surviving(Stream<Owner> owners) {
        return owners.flatMap(owner -> Stream.ofNullable(survivors.get(owner.id())))
                .sorted(nearestFirst)
                .toList();
    }
}
