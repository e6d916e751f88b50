package dev.ringfort.cql.read;

import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.PartitionKey;

/** Copies of what a read keeps from a page, since the smallest view of a page would keep all of it on the heap. */
final class Detached {
    private Detached() {}

    static PartitionKey key(PartitionKey key) {
        return new PartitionKey(key.token(), key.bytes().detached());
    }

    static Cells cells(Cells cells) {
        return new Cells(cells.bytes().detached());
    }

    static Clustering place(Clustering place) {
        return new Clustering(place.bytes().detached());
    }
}
