package dev.ringfort.cluster.metadata;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The recoveries that a version of the metadata descends from, oldest first. Epochs can be compared only if one's
 * lineage continues the other's. Any two lineages have a rank that every node computes alike and that never changes, so
 * wherever two meet, the same one gives way.
 */
public record Lineage(List<Generation> recoveries) {
    /** Of a cluster that has never lost its quorum. */
    public static final Lineage ORIGINAL = new Lineage(List.of());

    private static final Comparator<Generation> RANK = Comparator.comparingInt(Generation::number)
            .thenComparingInt(generation -> generation.survivors().size())
            .thenComparingLong(Generation::id);

    /** Names the present generation; zero for the original one. */
    public long id() {
        return recoveries.isEmpty() ? 0 : recoveries.getLast().id();
    }

    public int number() {
        return recoveries.isEmpty() ? 1 : recoveries.getLast().number();
    }

    public boolean outranks(Lineage other) {
        return !recoveries.isEmpty()
                && (other.recoveries.isEmpty() || RANK.compare(recoveries.getLast(), other.recoveries.getLast()) > 0);
    }

    /** Whether this is the other, or descends from it. */
    public boolean continues(Lineage other) {
        return sharedWith(other) == other.recoveries.size();
    }

    /** How many recoveries the two have in common. */
    int sharedWith(Lineage other) {
        int shared = 0;
        while (shared < Math.min(recoveries.size(), other.recoveries.size())
                && recoveries.get(shared).id() == other.recoveries.get(shared).id()) {
            shared++;
        }
        return shared;
    }

    Lineage then(Generation next) {
        return new Lineage(Stream.concat(recoveries.stream(), Stream.of(next)).toList());
    }

    public void encode(Encoder out) {
        out.list(recoveries, Generation::encode);
    }

    public static Lineage decode(Decoder in) {
        return new Lineage(List.copyOf(in.list(Generation::decode)));
    }
}
