package dev.ringfort.cluster.metadata;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.schema.Replication;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The one change of placement, from A to B, that is under way. While it lasts, a write must meet its level in both.
 * The members and the schema already show B.
 *
 * @param driver the member that takes the move through its phases
 * @param formerReplication A's replication, for the keyspaces in which it differs from B's
 */
public record Move(HostId driver, Phase phase, SortedMap<String, Replication> formerReplication) {
    public enum Phase {
        /** Reads go to A while B is filled. */
        FILLING,
        /** Reads go to B; A is still written, for coordinators that have not heard so. */
        SWITCHING
    }

    /** A move that changes the members alone. */
    public Move(HostId driver, Phase phase) {
        this(driver, phase, Collections.emptySortedMap());
    }

    void encode(Encoder out) {
        driver.encode(out);
        out.constant(phase)
                .list(
                        formerReplication.entrySet(),
                        (each, to) -> each.getValue().encode(to.text(each.getKey())));
    }

    static Move decode(Decoder in) {
        HostId driver = HostId.decode(in);
        Phase phase = in.constant(Phase.class);
        SortedMap<String, Replication> former = new TreeMap<>();
        in.list(from -> Map.entry(from.text(), Replication.decode(from)))
                .forEach(each -> former.put(each.getKey(), each.getValue()));
        return new Move(driver, phase, former);
    }
}
