package dev.ringfort.storage.store;

import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Update;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The writes that wait for the log, and the tasks that must run between them. Safe on any thread; never waits. */
final class WriteQueue {
    /** What a waiting write takes on the heap apart from its data. */
    private static final int OVERHEAD_BYTES = 128;

    sealed interface Item {}

    record Write(Mutation mutation, long bytes, Loop loop, CompletableFuture<Void> done) implements Item {
        static Write of(Mutation mutation, Loop loop) {
            long bytes = 0;
            for (Update update : mutation.updates()) {
                bytes += OVERHEAD_BYTES + update.data().bytes().length();
            }
            return new Write(mutation, bytes, loop, new CompletableFuture<>());
        }
    }

    record Barrier(Runnable task) implements Item {}

    private final long mostBytes;
    private final Queue<Item> items = new ArrayDeque<>();
    private long bytes;
    private long writes;
    private boolean served;
    private boolean closed;

    WriteQueue(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    /**
     * Returns whether nobody serves the queue, in which case the caller must see that somebody does.
     *
     * @throws WriteRefusedException for a write that the queue does not take
     */
    synchronized boolean add(Item item) {
        if (item instanceof Write write) {
            if (closed) {
                throw new WriteRefusedException("the store is closed");
            }
            if (writes > 0 && bytes + write.bytes() > mostBytes) {
                throw new WriteRefusedException(
                        "the disk is not keeping up: " + writes + " writes already wait for it");
            }
            bytes += write.bytes();
            writes++;
        }
        items.add(item);
        boolean unserved = !served;
        served = true;
        return unserved;
    }

    /** The next item. If there is none, the caller no longer serves the queue. */
    synchronized @Nullable Item peek() {
        served = !items.isEmpty();
        return items.peek();
    }

    synchronized void removeBarrier() {
        items.remove();
    }

    /** About the size of the group that would be taken now. */
    synchronized long nextGroupBytes(long groupBytes) {
        return Math.max(Math.min(bytes, groupBytes), items.peek() instanceof Write first ? first.bytes() : 0);
    }

    /** The leading writes, up to the one that reaches the size. They count as waiting until they are {@link #finished}. */
    synchronized List<Write> takeGroup(long groupBytes) {
        List<Write> group = new ArrayList<>();
        for (long taken = 0; taken < groupBytes && items.peek() instanceof Write write; taken += write.bytes()) {
            group.add(write);
            items.remove();
        }
        return group;
    }

    void finished(List<Write> group) {
        long groupBytes = group.stream().mapToLong(Write::bytes).sum();
        synchronized (this) {
            bytes -= groupBytes;
            writes -= group.size();
        }
    }

    synchronized long writes() {
        return writes;
    }

    synchronized void close() {
        closed = true;
    }
}
