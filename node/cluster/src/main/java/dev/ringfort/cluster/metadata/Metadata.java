package dev.ringfort.cluster.metadata;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.policy.Workloads;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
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
 * @param departed the nodes that have left or been declared lost, and can never return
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
        SortedSet<HostId> departed,
        @Nullable Move move,
        Schema schema,
        Roles roles,
        Workloads workloads,
        @Nullable Restoration restoration,
        List<Long> recentChanges) {
    /** Format 1 has no lineage. Format 2 has no departed nodes, and another form of move. Format 3 has no roles, and 4 no workload groups. */
    private static final int FORMAT = 6;

    /** Written unless there is a restoration, so that the release before still reads the metadata during an upgrade. */
    private static final int FORMAT_WITHOUT_RESTORATION = 5;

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
                Collections.emptySortedSet(),
                null,
                Schema.EMPTY,
                Roles.NONE,
                Workloads.INITIAL,
                null,
                List.of());
    }

    public Member member(HostId id) {
        return requireNonNull(members.get(id), () -> id + " is not a member");
    }

    /** Whether the node has joined, and may coordinate. */
    public boolean isFullMember(HostId id) {
        Member member = members.get(id);
        return member != null && (member.state() == Member.State.NORMAL || member.state() == Member.State.LEAVING);
    }

    public boolean hasDeparted(HostId id) {
        return departed.contains(id);
    }

    /** In either placement. */
    public boolean hasTokens(HostId id) {
        Member member = members.get(id);
        return member != null
                && !(member.tokens().isEmpty() && former(member).tokens().isEmpty());
    }

    /** Whether the node is leaving, and has no data left to give. */
    public boolean hasHandedOver(HostId id) {
        return isFullMember(id) && member(id).state() == Member.State.LEAVING && !hasTokens(id);
    }

    public Metadata with(Member member) {
        return with(
                byId(Stream.concat(members.values().stream(), Stream.of(member)).toList()),
                departed,
                move,
                schema,
                roles);
    }

    /** For a member without tokens. */
    public Metadata without(HostId id) {
        SortedMap<HostId, Member> next = byId(members.values().stream()
                .filter(member -> !member.id().equals(id))
                .toList());
        if (move == null) {
            return with(next, departed, null, schema, roles);
        }
        var formerTokens = new TreeMap<>(move.formerTokens());
        formerTokens.remove(id);
        return with(next, departed, move.withFormerTokens(formerTokens), schema, roles);
    }

    public Metadata departing(HostId id) {
        var next = new TreeSet<>(departed);
        next.add(id);
        return with(members, Collections.unmodifiableSortedSet(next), move, schema, roles);
    }

    public Metadata withMove(@Nullable Move next) {
        return with(members, departed, next, schema, roles);
    }

    public Metadata withSchema(Schema next) {
        return with(members, departed, move, next, roles.following(schema, next));
    }

    public Metadata withRoles(Roles next) {
        return with(members, departed, move, schema, next);
    }

    public Metadata withWorkloads(Workloads next) {
        return new Metadata(
                cluster,
                clusterName,
                lineage,
                epoch,
                schemaEpoch,
                placementEpoch,
                members,
                departed,
                move,
                schema,
                roles,
                next,
                restoration,
                recentChanges);
    }

    public Metadata withRestoration(@Nullable Restoration next) {
        return new Metadata(
                cluster,
                clusterName,
                lineage,
                epoch,
                schemaEpoch,
                placementEpoch,
                members,
                departed,
                move,
                schema,
                roles,
                workloads,
                next,
                recentChanges);
    }

    public boolean isRestoring() {
        return restoration != null && !restoration.done();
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
                placesLike(base) ? base.placementEpoch : next,
                members,
                departed,
                move,
                schema,
                roles,
                workloads,
                restoration,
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
                departed,
                move,
                schema,
                roles,
                workloads,
                restoration,
                changesAfter(id));
    }

    /** Whether this version was made from the other, a few changes later in the same generation. */
    public boolean isBuiltOn(Metadata other) {
        return lineage.id() == other.lineage.id()
                && other.epoch.isBefore(epoch)
                && (other.recentChanges.isEmpty() || recentChanges.contains(other.recentChanges.getFirst()));
    }

    /** Whether a move is under way, and reads go to its new placement already. */
    public boolean hasSwitched() {
        return move != null && move.phase() == Move.Phase.SWITCHING;
    }

    /** The member with the tokens that it had before the current move. */
    public Member former(Member member) {
        return move == null
                ? member
                : member.withTokens(move.formerTokens().getOrDefault(member.id(), member.tokens()));
    }

    public List<Member> formerMembers() {
        return members.values().stream().map(this::former).toList();
    }

    /** The members and tokens that reads are routed by, which are the ones that drivers are told of. */
    public List<Member> readMembers() {
        return members.values().stream()
                .map(this::asRead)
                .filter(member -> !member.tokens().isEmpty())
                .toList();
    }

    /** The member with the tokens that reads are routed by. */
    public Member asRead(Member member) {
        return hasSwitched() ? member : former(member);
    }

    /** The replication that reads are routed by. */
    public Replication readReplication(Keyspace keyspace) {
        return move != null && !hasSwitched()
                ? move.formerReplication().getOrDefault(keyspace.name(), keyspace.replication())
                : keyspace.replication();
    }

    /** The datacenters that have a member which is not on its way out. */
    public SortedSet<String> datacenters() {
        return members.values().stream()
                .filter(member -> member.state() != Member.State.LEAVING && member.state() != Member.State.LOST)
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
        Encoder out = new Encoder().varint(restoration == null ? FORMAT_WITHOUT_RESTORATION : FORMAT);
        epoch.encode(out);
        lineage.encode(out);
        cluster.encode(out);
        schemaEpoch.encode(out.text(clusterName));
        placementEpoch.encode(out);
        out.list(members.values(), Member::encode)
                .list(departed, HostId::encode)
                .nullable(move, Move::encode);
        schema.encode(out);
        roles.encode(out);
        workloads.encode(out);
        if (restoration != null) {
            restoration.encode(out);
        }
        return out.list(recentChanges, (change, to) -> to.i64(change)).toBytes();
    }

    public static Metadata fromBytes(Bytes bytes) {
        var in = new Decoder(bytes);
        int format = new Decoder(bytes).count();
        Heading heading = Heading.decode(in);
        ClusterId cluster = ClusterId.decode(in);
        String name = in.text();
        Epoch schemaEpoch = Epoch.decode(in);
        Epoch placementEpoch = Epoch.decode(in);
        SortedMap<HostId, Member> members = byId(in.list(Member::decode));
        return new Metadata(
                cluster,
                name,
                heading.lineage(),
                heading.epoch(),
                schemaEpoch,
                placementEpoch,
                members,
                new TreeSet<>(format < 3 ? List.of() : in.list(HostId::decode)),
                in.nullable(from -> format < 3 ? Move.decodeDriven(from, members) : Move.decode(from)),
                Schema.decode(in),
                format < 4 ? Roles.NONE : Roles.decode(in),
                format < 5 ? Workloads.INITIAL : Workloads.decode(in),
                format < 6 ? null : Restoration.decode(in),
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

    private Metadata with(
            SortedMap<HostId, Member> nextMembers,
            SortedSet<HostId> nextDeparted,
            @Nullable Move nextMove,
            Schema nextSchema,
            Roles nextRoles) {
        return new Metadata(
                cluster,
                clusterName,
                lineage,
                epoch,
                schemaEpoch,
                placementEpoch,
                nextMembers,
                nextDeparted,
                nextMove,
                nextSchema,
                nextRoles,
                workloads.following(nextRoles),
                restoration,
                recentChanges);
    }

    private boolean placesLike(Metadata other) {
        return Objects.equals(move, other.move) && owners().equals(other.owners());
    }

    /** Those that hold data once the move is done. A lost one holds none, whatever its tokens. */
    private List<Owner> owners() {
        return members.values().stream()
                .filter(member -> member.state() != Member.State.LOST && hasTokens(member.id()))
                .map(Member::asOwner)
                .toList();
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
