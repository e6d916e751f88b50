package dev.ringfort.cluster.metadata;

import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.schema.Schema;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the members must agree on.
 *
 * @param schemaEpoch the epoch at which the schema last changed
 * @param placementEpoch the epoch at which a move last took a step; replicas refuse requests routed before it
 */
public record Metadata(
        ClusterId cluster,
        String clusterName,
        Epoch epoch,
        Epoch schemaEpoch,
        Epoch placementEpoch,
        SortedMap<HostId, Member> members,
        @Nullable Move move,
        Schema schema) {

    /** The members that reads are routed by, which are the ones that drivers are told of. */
    public List<Member> readMembers() {
        boolean switched = move != null && move.phase() == Move.Phase.SWITCHING;
        return members.values().stream()
                .filter(member ->
                        member.state() == Member.State.NORMAL || (switched && member.state() == Member.State.JOINING))
                .toList();
    }

    /** The datacenters that have a member in any state. */
    public SortedSet<String> datacenters() {
        return members.values().stream()
                .map(member -> member.location().datacenter())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** What drivers compare to see that nodes agree on the schema. */
    public UUID schemaVersion() {
        var out = new Encoder();
        cluster.encode(out);
        schemaEpoch.encode(out);
        return UUID.nameUUIDFromBytes(out.toBytes().toArray());
    }
}
