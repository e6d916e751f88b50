package dev.ringfort.storage.store;

import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Real threads, which keep whatever their tasks throw. */
final class ThreadScheduler implements Scheduler, AutoCloseable {
    final Queue<Throwable> uncaught = new ConcurrentLinkedQueue<>();
    private final List<ExecutorService> executors = new CopyOnWriteArrayList<>();
    private final List<Loop> requestLoops = List.of(newWorker("loop 1"), newWorker("loop 2"), newWorker("loop 3"));
    private final Loop io = newLoop(2);

    @Override
    public List<Loop> requestLoops() {
        return requestLoops;
    }

    @Override
    public Loop controlLoop() {
        return requestLoops.getFirst();
    }

    @Override
    public Loop newWorker(String name) {
        return newLoop(1);
    }

    @Override
    public Executor io() {
        return io;
    }

    @Override
    public void rest(Duration duration) {
        LockSupport.parkNanos(duration.toNanos());
    }

    @Override
    public void close() {
        executors.forEach(ExecutorService::shutdownNow);
    }

    private Loop newLoop(int threads) {
        ExecutorService executor = Executors.newFixedThreadPool(
                threads,
                Thread.ofPlatform()
                        .daemon()
                        .uncaughtExceptionHandler((_, thrown) -> uncaught.add(thrown))
                        .factory());
        executors.add(executor);
        return new Loop() {
            @Override
            public void execute(Runnable task) {
                executor.execute(task);
            }

            @Override
            public void schedule(Duration delay, Runnable task) {
                CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, executor)
                        .execute(task);
            }
        };
    }
}
