package dev.ringfort.server.backup;

import dev.ringfort.admin.BackupLocation;
import dev.ringfort.server.archive.Archive;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes unneeded files in the background, one location at a time, since a large one takes longer than a call may. Safe on any thread. */
final class Sweeps implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sweeps.class);
    private static final Duration WAITED_FOR = Duration.ofSeconds(5);

    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(Thread.ofVirtual().name("sweep").factory());

    /** Those that have not begun, and so cover every deletion so far. */
    private final Map<BackupLocation, CompletableFuture<Void>> waiting = new ConcurrentHashMap<>();

    /** Returns when the sweep is done, or has been left to go on. What it fails to delete goes with the next. */
    void sweep(BackupLocation location) {
        waiting.computeIfAbsent(location, _ -> CompletableFuture.runAsync(() -> run(location), thread))
                .copy()
                .completeOnTimeout(null, WAITED_FOR.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private void run(BackupLocation location) {
        waiting.remove(location);
        try (var archive = new Archive(location)) {
            archive.sweep();
        } catch (RuntimeException failure) {
            LOG.warn("Unused files stay at {} until the next backup is deleted: {}", location, failure.getMessage());
            throw failure;
        }
    }
}
