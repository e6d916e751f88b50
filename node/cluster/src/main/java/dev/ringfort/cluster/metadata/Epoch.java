package dev.ringfort.cluster.metadata;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/**
 * Orders versions of the metadata within a {@link Lineage}. The generation rises only when a cluster recovers from
 * losing its voters.
 */
public record Epoch(int generation, long number) implements Comparable<Epoch> {
    /** Before any metadata. */
    public static final Epoch NONE = new Epoch(0, 0);

    public Epoch next() {
        return new Epoch(generation, number + 1);
    }

    public boolean isBefore(Epoch other) {
        return compareTo(other) < 0;
    }

    @Override
    public int compareTo(Epoch other) {
        return generation != other.generation
                ? Integer.compare(generation, other.generation)
                : Long.compare(number, other.number);
    }

    public void encode(Encoder out) {
        out.varint(generation).varint(number);
    }

    public static Epoch decode(Decoder in) {
        return new Epoch(in.count(), in.varint());
    }

    @Override
    public String toString() {
        return generation + "." + number;
    }
}
