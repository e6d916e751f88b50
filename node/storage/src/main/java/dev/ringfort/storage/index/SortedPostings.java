package dev.ringfort.storage.index;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Cursor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Sorts postings in hardly more memory than their bytes, so that a file has few segments. It sorts a batch at a time, packs
 * that into one array, and merges the batches as they are read. For one thread.
 */
final class SortedPostings {
    /** Roughly what a posting takes on the heap beside its bytes, until it is packed. */
    private static final int OVERHEAD = 72;

    private record Head(Bytes posting, Decoder rest) {}

    private final long batchBytes;
    private final List<Bytes> packed = new ArrayList<>();
    private final List<Bytes> batch = new ArrayList<>();
    private long packedBytes;
    private long looseBytes;

    SortedPostings(long batchBytes) {
        this.batchBytes = batchBytes;
    }

    long bytes() {
        return packedBytes + looseBytes;
    }

    void add(Bytes posting) {
        batch.add(posting);
        looseBytes += OVERHEAD + posting.length();
        if (looseBytes >= batchBytes) {
            pack();
        }
    }

    /** Each once, though a list may hold a value twice. */
    Cursor<Bytes> read() {
        pack();
        var heads = new PriorityQueue<Head>(Comparator.comparing(Head::posting));
        packed.forEach(bytes -> advance(new Decoder(bytes), heads));
        return () -> {
            Head first = heads.peek();
            while (!heads.isEmpty()
                    && heads.element().posting().equals(requireNonNull(first).posting())) {
                advance(heads.remove().rest(), heads);
            }
            return first == null ? null : first.posting();
        };
    }

    private static void advance(Decoder rest, Queue<Head> heads) {
        if (rest.hasMore()) {
            heads.add(new Head(rest.bytes(), rest));
        }
    }

    private void pack() {
        Collections.sort(batch);
        var out = new Encoder();
        batch.forEach(out::bytes);
        packed.add(out.toBytes().detached());
        packedBytes += out.size();
        batch.clear();
        looseBytes = 0;
    }
}
