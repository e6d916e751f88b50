package dev.ringfort.cluster.cache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One node's answers to weak reads, those that are still being worked out among them. It holds only what was begun under the node's
 * newest metadata, and makes room by dropping what was used least lately. It draws no random numbers, so that a simulated cluster can
 * have one. Safe on any thread.
 */
public final class ResultsCache {
    /** What an entry takes beside its question and its answer. */
    private static final int OVERHEAD = 256;

    /** No answer takes more than this part of the cache, or it would push out too many others. */
    private static final int LARGEST_PART = 4;

    /** Counts since the node started. A read that waits for the same one under way is a hit. */
    public record Figures(long hits, long misses, long bytes) {}

    private static final class Entry {
        /** On the monotonic clock. The answer has every write that was acknowledged by then. */
        final long began;

        final CompletableFuture<Bytes> answer = new CompletableFuture<>();
        long bytes;

        Entry(long began) {
            this.began = began;
        }
    }

    private record Found(Entry entry, boolean isNew) {}

    private final HostId self;
    private final Clock clock;
    private final long capacity;
    private final SequencedMap<Bytes, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private Epoch epoch = Epoch.NONE;
    private long bytes;
    private long hits;
    private long misses;

    public ResultsCache(HostId self, Clock clock, long capacity) {
        this.self = self;
        this.clock = clock;
        this.capacity = capacity;
    }

    public synchronized Figures figures() {
        return new Figures(hits, misses, bytes);
    }

    /** Completes on the loop. The work is to go by the metadata of the epoch. */
    CompletableFuture<WeakAnswer> get(
            Bytes question, Duration maxStaleness, Epoch current, Loop loop, Supplier<CompletableFuture<Bytes>> work) {
        Found found = find(question, maxStaleness, current);
        Entry entry = found.entry();
        Function<Bytes, WeakAnswer> dated =
                value -> new WeakAnswer(value, !found.isNew(), Duration.ofNanos(clock.nanos() - entry.began), self);
        if (found.isNew()) {
            return Futures.attempt(work)
                    .whenComplete((value, failure) -> finish(question, entry, maxStaleness, value, failure))
                    .thenApply(dated);
        }
        return entry.answer.state() == Future.State.SUCCESS
                ? completedFuture(dated.apply(entry.answer.resultNow()))
                : entry.answer.whenCompleteAsync((_, _) -> {}, loop).thenApply(dated);
    }

    /** Forgets what was begun under older metadata. */
    public synchronized void follow(Epoch current) {
        if (epoch.isBefore(current)) {
            entries.clear();
            bytes = 0;
            epoch = current;
        }
    }

    private synchronized Found find(Bytes question, Duration maxStaleness, Epoch current) {
        follow(current);
        long now = clock.nanos();
        Entry known = entries.get(question);
        if (known != null && now - known.began < maxStaleness.toNanos()) {
            hits++;
            return new Found(known, false);
        }
        misses++;
        var fresh = new Entry(now);
        // Another loop may have seen newer metadata meanwhile.
        if (epoch.equals(current)) {
            drop(question);
            entries.put(question.detached(), fresh);
            grow(question, fresh, OVERHEAD + question.length());
        }
        return new Found(fresh, true);
    }

    private void finish(
            Bytes question, Entry entry, Duration maxStaleness, @Nullable Bytes value, @Nullable Throwable failure) {
        Bytes kept = value == null || maxStaleness.isZero() || value.length() > capacity / LARGEST_PART
                ? null
                : value.detached();
        settle(question, entry, kept);
        if (failure == null) {
            entry.answer.complete(kept == null ? requireNonNull(value) : kept);
        } else {
            entry.answer.completeExceptionally(failure);
        }
    }

    private synchronized void settle(Bytes question, Entry entry, @Nullable Bytes kept) {
        if (!entry.equals(entries.get(question))) {
            return;
        }
        if (kept == null) {
            drop(question);
        } else {
            grow(question, entry, kept.length());
        }
    }

    private void grow(Bytes question, Entry entry, long more) {
        entry.bytes += more;
        bytes += more;
        if (entry.bytes > capacity / LARGEST_PART) {
            drop(question);
        }
        while (bytes > capacity) {
            drop(entries.firstEntry().getKey());
        }
    }

    private void drop(Bytes question) {
        Entry dropped = entries.remove(question);
        bytes -= dropped == null ? 0 : dropped.bytes;
    }
}
