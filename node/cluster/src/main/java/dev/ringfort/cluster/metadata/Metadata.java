package dev.ringfort.cluster.metadata;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.schema.Schema;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the members must agree on.
 *
 * @param schemaEpoch the epoch at which the schema last changed
 * @param placementEpoch the epoch at which a move last took a step; replicas refuse requests routed before it
 * @param recentChanges the ids of the latest changes, by which a proposer recognises its own
 */
public record Metadata(
        ClusterId cluster,
        String clusterName,
        Lineage lineage,
        Epoch epoch,
        Epoch schemaEpoch,
        Epoch placementEpoch,
        SortedMap<HostId, Member> members,
        @Nullable Move move,
        Schema schema,
        List<Long> recentChanges) {
    /** Format 1 has no lineage. */
    private static final int FORMAT = 2;

    private static final int CHANGES_REMEMBERED = 64;

    public static Metadata first(ClusterId cluster, String name, Member founder) {
        var epoch = new Epoch(1, 1);
        return new Metadata(
                cluster,
                name,
                Lineage.ORIGINAL,
                epoch,
                epoch,
                epoch,
                byId(List.of(founder)),
                null,
                Schema.EMPTY,
                List.of());
    }

    public Member member(HostId id) {
        return requireNonNull(members.get(id), () -> id + " is not a member");
    }

    public boolean isFullMember(HostId id) {
        Member member = members.get(id);
        return member != null && member.state() == Member.State.NORMAL;
    }

    public Metadata with(Member member) {
        SortedMap<HostId, Member> next =
                byId(Stream.concat(members.values().stream(), Stream.of(member)).toList());
        return new Metadata(
                cluster, clusterName, lineage, epoch, schemaEpoch, placementEpoch, next, move, schema, recentChanges);
    }

    public Metadata withMove(@Nullable Move next) {
        return new Metadata(
                cluster,
                clusterName,
                lineage,
                epoch,
                schemaEpoch,
                placementEpoch,
                members,
                next,
                schema,
                recentChanges);
    }

    public Metadata withSchema(Schema next) {
        return new Metadata(
                cluster, clusterName, lineage, epoch, schemaEpoch, placementEpoch, members, move, next, recentChanges);
    }

    /** This content as the version that follows {@code base}, made by the given change. */
    public Metadata succeeding(Metadata base, long change) {
        Epoch next = base.epoch.next();
        return new Metadata(
                cluster,
                clusterName,
                lineage,
                next,
                schema.equals(base.schema) ? base.schemaEpoch : next,
                Objects.equals(move, base.move) ? base.placementEpoch : next,
                members,
                move,
                schema,
                base.changesAfter(change));
    }

    /** This content as the first version of a generation. Replicas refuse whatever was routed in an earlier one. */
    public Metadata recovered(int number, long id, List<HostId> survivors, List<HostId> lostVoters) {
        var generation = new Generation(number, id, epoch, recentChanges, survivors, lostVoters);
        Epoch first = generation.firstEpoch();
        return new Metadata(
                cluster,
                clusterName,
                lineage.then(generation),
                first,
                schemaEpoch,
                first,
                members,
                move,
                schema,
                changesAfter(id));
    }

    /** Whether this version was made from the other, a few changes later in the same generation. */
    public boolean isBuiltOn(Metadata other) {
        return lineage.id() == other.lineage.id()
                && other.epoch.isBefore(epoch)
                && (other.recentChanges.isEmpty() || recentChanges.contains(other.recentChanges.getFirst()));
    }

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

    /** The form in which metadata is stored, voted on and sent. */
    public Bytes toBytes() {
        Encoder out = new Encoder().varint(FORMAT);
        epoch.encode(out);
        lineage.encode(out);
        cluster.encode(out);
        schemaEpoch.encode(out.text(clusterName));
        placementEpoch.encode(out);
        out.list(members.values(), Member::encode).nullable(move, Move::encode);
        schema.encode(out);
        return out.list(recentChanges, (change, to) -> to.i64(change)).toBytes();
    }

    public static Metadata fromBytes(Bytes bytes) {
        var in = new Decoder(bytes);
        Heading heading = Heading.decode(in);
        return new Metadata(
                ClusterId.decode(in),
                in.text(),
                heading.lineage(),
                heading.epoch(),
                Epoch.decode(in),
                Epoch.decode(in),
                byId(in.list(Member::decode)),
                in.nullable(Move::decode),
                Schema.decode(in),
                List.copyOf(in.list(Decoder::i64)));
    }

    /** Which version some stored metadata is, without the cost of reading the rest. */
    public record Heading(Epoch epoch, Lineage lineage) {
        public static Heading of(Bytes metadata) {
            return decode(new Decoder(metadata));
        }

        public boolean supersedes(Metadata other) {
            return lineage.id() == other.lineage.id() ? other.epoch.isBefore(epoch) : lineage.outranks(other.lineage);
        }

        private static Heading decode(Decoder in) {
            int format = in.count();
            if (format > FORMAT) {
                throw new MalformedException("a newer Ringfort wrote the metadata, in format " + format);
            }
            return new Heading(Epoch.decode(in), format == 1 ? Lineage.ORIGINAL : Lineage.decode(in));
        }
    }

    public Heading heading() {
        return new Heading(epoch, lineage);
    }

    private List<Long> changesAfter(long change) {
        return Stream.concat(Stream.of(change), recentChanges.stream())
                .limit(CHANGES_REMEMBERED)
                .toList();
    }

    /** Of two members with one id, the later stays. */
    private static SortedMap<HostId, Member> byId(List<Member> members) {
        SortedMap<HostId, Member> byId = new TreeMap<>();
        members.forEach(member -> byId.put(member.id(), member));
        return Collections.unmodifiableSortedMap(byId);
    }
}
