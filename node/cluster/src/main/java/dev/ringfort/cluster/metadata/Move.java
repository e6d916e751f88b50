package dev.ringfort.cluster.metadata;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Replication;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The one change of placement, from A to B, that is under way. While it lasts, a write must meet its level in both.
 * The members and the schema already show B.
 *
 * @param formerReplication A's replication, for the keyspaces in which it differs from B's
 * @param formerTokens A's tokens, for the members in which they differ from B's
 */
public record Move(
        Phase phase, SortedMap<String, Replication> formerReplication, SortedMap<HostId, List<Token>> formerTokens) {
    /** B is still A. */
    public static final Move BEGINNING =
            new Move(Phase.FILLING, Collections.emptySortedMap(), Collections.emptySortedMap());

    public enum Phase {
        /** Reads go to A while B is filled. A is whole, so B may still change, or be given up. */
        FILLING,
        /** Reads go to B; A is still written, for coordinators that have not heard so. */
        SWITCHING,
        /** Reads go back to A, as a member of B is lost. B stays as it is, for coordinators that have not heard so. */
        RETURNING
    }

    public Move in(Phase next) {
        return new Move(next, formerReplication, formerTokens);
    }

    public Move withFormerReplication(SortedMap<String, Replication> next) {
        return new Move(phase, next, formerTokens);
    }

    public Move withFormerTokens(SortedMap<HostId, List<Token>> next) {
        return new Move(phase, formerReplication, next);
    }

    void encode(Encoder out) {
        out.constant(phase)
                .list(
                        formerReplication.entrySet(),
                        (each, to) -> each.getValue().encode(to.text(each.getKey())))
                .list(formerTokens.entrySet(), (each, to) -> {
                    each.getKey().encode(to);
                    Member.encodeTokens(each.getValue(), to);
                });
    }

    static Move decode(Decoder in) {
        return new Move(
                in.constant(Phase.class),
                decodeMap(in, Decoder::text, Replication::decode),
                decodeMap(in, HostId::decode, Member::decodeTokens));
    }

    /** Before format 3 a move named a driver, and only a joining driver had other tokens in A. */
    static Move decodeDriven(Decoder in, Map<HostId, Member> members) {
        HostId driver = HostId.decode(in);
        SortedMap<HostId, List<Token>> formerTokens = new TreeMap<>();
        if (requireNonNull(members.get(driver)).state() == Member.State.JOINING) {
            formerTokens.put(driver, List.of());
        }
        return new Move(in.constant(Phase.class), decodeMap(in, Decoder::text, Replication::decode), formerTokens);
    }

    private static <K, V> SortedMap<K, V> decodeMap(Decoder in, Function<Decoder, K> key, Function<Decoder, V> value) {
        SortedMap<K, V> map = new TreeMap<>();
        in.list(from -> Map.entry(key.apply(from), value.apply(from)))
                .forEach(each -> map.put(each.getKey(), each.getValue()));
        return map;
    }
}
