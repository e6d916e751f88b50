package dev.ringfort.operator.manifest;

import java.util.Comparator;

/** A place for one node: a pod of a datacenter's StatefulSet, with its claim. It outlives both. */
public record Slot(String datacenter, int ordinal) implements Comparable<Slot> {
    private static final Comparator<Slot> ORDER =
            Comparator.comparing(Slot::datacenter).thenComparingInt(Slot::ordinal);

    @Override
    public int compareTo(Slot other) {
        return ORDER.compare(this, other);
    }
}
