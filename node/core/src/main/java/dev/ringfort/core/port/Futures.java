package dev.ringfort.core.port;

import java.time.Duration;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/** The few things that {@link CompletableFuture} makes awkward. */
public final class Futures {
    private Futures() {}

    public static CompletableFuture<Void> done() {
        return CompletableFuture.allOf();
    }

    /** Completes once every one has, and fails if any did. */
    public static CompletableFuture<Void> all(Collection<? extends CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    }

    /** Starts the work for every item at once, and gives the outcomes in their order. It fails as {@link #all} does. */
    public static <T, R> CompletableFuture<List<R>> each(List<T> items, Function<T, CompletableFuture<R>> work) {
        if (items.size() == 1) {
            return work.apply(items.getFirst()).thenApply(List::of);
        }
        List<CompletableFuture<R>> started = items.stream().map(work).toList();
        return all(started)
                .thenApply(
                        _ -> started.stream().map(CompletableFuture::resultNow).toList());
    }

    /** Starts the work, and makes a failure to start it a failure of its future. */
    public static <T extends @Nullable Object> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> work) {
        try {
            return work.get();
        } catch (RuntimeException failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    /** Hands the outcome to one of two callbacks, on the thread that completes the future. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled, and so is a callback that throws.
    public static <T extends @Nullable Object> void then(
            CompletableFuture<T> future, Consumer<T> success, Consumer<Throwable> failure) {
        future.handle((value, thrown) -> {
            try {
                if (thrown == null) {
                    success.accept(value);
                } else {
                    failure.accept(cause(thrown));
                }
            } catch (RuntimeException | Error bug) {
                Thread thread = Thread.currentThread();
                thread.getUncaughtExceptionHandler().uncaughtException(thread, bug);
            }
            return Boolean.TRUE;
        });
    }

    /** Completes on the loop. */
    public static CompletableFuture<Void> after(Duration delay, Loop loop) {
        return CompletableFuture.runAsync(() -> {}, task -> loop.schedule(delay, task));
    }

    /** Takes step after step, each in a task of its own on the loop, for as long as they give true. Completes there. */
    public static CompletableFuture<Void> repeat(Loop loop, Supplier<CompletableFuture<Boolean>> step) {
        var done = new CompletableFuture<Void>();
        loop.execute(() -> repeat(loop, step, done));
        return done;
    }

    /** Does the work for one item after another, on the loop, until it fails for one. */
    public static <T> CompletableFuture<Void> inTurn(
            Loop loop, List<T> items, Function<T, CompletableFuture<Void>> work) {
        Iterator<T> rest = items.iterator();
        return repeat(
                loop,
                () -> rest.hasNext()
                        ? work.apply(rest.next()).thenApply(_ -> true)
                        : CompletableFuture.completedFuture(false));
    }

    /** The same for so many items at once, and then the next so many. If there are no more than that, it starts in the caller. */
    public static <T> CompletableFuture<Void> inGroups(
            Loop loop, List<T> items, int size, Function<T, CompletableFuture<Void>> work) {
        Function<List<T>, CompletableFuture<Void>> together =
                group -> all(group.stream().map(work).toList());
        return items.size() <= size
                ? together.apply(items)
                : inTurn(
                        loop, items.stream().gather(Gatherers.windowFixed(size)).toList(), together);
    }

    private static void repeat(Loop loop, Supplier<CompletableFuture<Boolean>> step, CompletableFuture<Void> done) {
        then(
                attempt(step),
                more -> loop.execute(() -> {
                    if (more) {
                        repeat(loop, step, done);
                    } else {
                        done.complete(null);
                    }
                }),
                failure -> loop.execute(() -> done.completeExceptionally(failure)));
    }

    /** Says that nobody waits for this work, and that its failure is of no consequence. */
    public static <T extends @Nullable Object> void forget(CompletableFuture<T> future) {
        then(future, _ -> {}, _ -> {});
    }

    /** The failure itself, without the wrapper that a dependent stage puts around it. */
    public static Throwable cause(Throwable thrown) {
        return thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
    }
}
