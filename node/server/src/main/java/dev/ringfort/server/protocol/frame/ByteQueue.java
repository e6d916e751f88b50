package dev.ringfort.server.protocol.frame;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import java.util.ArrayDeque;
import java.util.Deque;

/** Bytes in the order they came, kept in the arrays that they came in. For one thread at a time. */
final class ByteQueue {
    /** Chunks are joined up to this size, so that bytes which arrive one by one do not cost an object each. */
    private static final int SMALL_CHUNK = 1024;

    private final Deque<Bytes> chunks = new ArrayDeque<>();
    /** How much of the first chunk has been taken. */
    private int taken;

    private long size;

    long size() {
        return size;
    }

    void add(Bytes chunk) {
        if (chunk.isEmpty()) {
            return;
        }
        size += chunk.length();
        // Only behind a backlog, which spares the usual case the copy.
        if (size > SMALL_CHUNK && !chunks.isEmpty() && chunks.getLast().length() + chunk.length() <= SMALL_CHUNK) {
            Bytes last = chunks.removeLast();
            chunks.add(new Encoder(last.length() + chunk.length())
                    .raw(last)
                    .raw(chunk)
                    .toBytes());
        } else {
            chunks.add(chunk);
        }
    }

    /** The first byte, unsigned, without taking it. */
    int peek() {
        return chunks.getFirst().get(taken) & 0xff;
    }

    /** Takes exactly that many bytes, which must be there: a view, unless they span chunks. */
    Bytes take(int length) {
        if (length == 0) {
            return Bytes.EMPTY;
        }
        Bytes first = takeUpTo(length);
        if (first.length() == length) {
            return first;
        }
        var joined = new Encoder(length).raw(first);
        while (joined.size() < length) {
            joined.raw(takeUpTo(length - joined.size()));
        }
        return joined.toBytes();
    }

    /** Takes a view of the first chunk, or of its start. The queue must not be empty. */
    Bytes takeUpTo(int most) {
        Bytes first = chunks.getFirst();
        int count = Math.min(most, first.length() - taken);
        Bytes part = first.slice(taken, taken + count);
        taken += count;
        size -= count;
        if (taken == first.length()) {
            chunks.removeFirst();
            taken = 0;
        }
        return part;
    }

    void clear() {
        chunks.clear();
        taken = 0;
        size = 0;
    }
}
