package dev.ringfort.cluster.transaction;

import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets work on one key take turns, in the order of asking. It holds nothing for a key that is idle. Safe on any thread. */
public final class Turns<K> {
    private final Map<K, Queue<Runnable>> waiting = new HashMap<>();

    /** The work starts on the loop, at once if the key is idle, and has its turn until its future completes there. */
    public <T extends @Nullable Object> CompletableFuture<T> take(
            K key, Loop loop, Supplier<CompletableFuture<T>> work) {
        var outcome = new CompletableFuture<T>();
        Runnable start = () -> Futures.then(
                Futures.attempt(work).whenComplete((_, _) -> passOn(key)),
                outcome::complete,
                outcome::completeExceptionally);
        if (isFirst(key, () -> loop.execute(start))) {
            start.run();
        }
        return outcome;
    }

    private synchronized boolean isFirst(K key, Runnable later) {
        Queue<Runnable> line = waiting.putIfAbsent(key, new ArrayDeque<>(0));
        if (line != null) {
            line.add(later);
        }
        return line == null;
    }

    private synchronized void passOn(K key) {
        Runnable next = Objects.requireNonNull(waiting.get(key)).poll();
        if (next == null) {
            waiting.remove(key);
        } else {
            next.run();
        }
    }
}
