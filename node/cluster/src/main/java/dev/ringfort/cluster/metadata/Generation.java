package dev.ringfort.cluster.metadata;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.List;

/**
 * What one recovery from a lost quorum began. Recoveries that cannot hear of each other may take the same number, so
 * only the random id tells generations apart.
 *
 * @param base the version that it was formed from
 * @param baseChanges the ids of the changes that led to that version, latest first
 * @param survivors the nodes that took part
 * @param lostVoters the voters that did not, as far as the survivors knew them
 */
public record Generation(
        int number, long id, Epoch base, List<Long> baseChanges, List<HostId> survivors, List<HostId> lostVoters) {
    public Epoch firstEpoch() {
        return new Epoch(number, base.number() + 1);
    }

    /**
     * Whether this generation holds everything of a version of the one before. The epoch alone cannot say, because the
     * base may be an offer from a voter's log that lost to another.
     */
    boolean inherits(Epoch epoch, long lastChange) {
        long age = base.number() - epoch.number();
        return age >= 0 && (age >= baseChanges.size() || baseChanges.get((int) age) == lastChange);
    }

    void encode(Encoder out) {
        base.encode(out.varint(number).i64(id));
        out.list(baseChanges, (change, to) -> to.i64(change))
                .list(survivors, HostId::encode)
                .list(lostVoters, HostId::encode);
    }

    static Generation decode(Decoder in) {
        return new Generation(
                in.count(),
                in.i64(),
                Epoch.decode(in),
                List.copyOf(in.list(Decoder::i64)),
                List.copyOf(in.list(HostId::decode)),
                List.copyOf(in.list(HostId::decode)));
    }
}
