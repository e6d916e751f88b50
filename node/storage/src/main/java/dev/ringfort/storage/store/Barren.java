package dev.ringfort.storage.store;

import dev.ringfort.storage.compaction.Run;
import java.util.List;

/**
 * The runs whose Bloom filters have ruled out the key of one read. A read that has to start again on the I/O pool does not
 * ask them twice: in a large table each answer is a wait for main memory. For one thread at a time.
 */
final class Barren {
    private List<Run> runs = List.of();

    /** A bit for each of the first 64 runs. */
    private long places;

    /** Forgets all if the table's runs are no longer those of the last attempt. */
    @SuppressWarnings("ReferenceEquality") // The list is replaced whenever it changes.
    void keepIfOf(List<Run> current) {
        if (current != runs) {
            runs = current;
            places = 0;
        }
    }

    boolean has(int place) {
        return (places & bit(place)) != 0;
    }

    void add(int place) {
        places |= bit(place);
    }

    private static long bit(int place) {
        return place < Long.SIZE ? 1L << place : 0;
    }
}
