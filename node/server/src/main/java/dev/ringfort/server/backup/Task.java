package dev.ringfort.server.backup;

import static java.util.Objects.requireNonNullElseGet;

import dev.ringfort.admin.Job;
import dev.ringfort.core.port.Futures;
import dev.ringfort.server.archive.BackupException;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Long work on a thread of its own, and how far it is. The thread is never interrupted, which would close the store's files.
 * Safe on any thread.
 */
final class Task {
    private static final Logger LOG = LoggerFactory.getLogger(Task.class);

    private final @Nullable UUID attempt;
    private final AtomicLong done = new AtomicLong();
    private final CompletableFuture<Job> ended = new CompletableFuture<>();
    private volatile long total;
    private volatile boolean cancelled;

    Task(@Nullable UUID attempt) {
        this.attempt = attempt;
    }

    /** @param what completes "The ... has failed" */
    void start(String what, Runnable work) {
        Thread.ofPlatform().daemon().name("backup").start(() -> {
            try {
                work.run();
                LOG.info("The {} is done.", what);
                ended.complete(new Job(Job.State.DONE, attempt, total, total, null, false));
            } catch (RuntimeException | Error thrown) {
                Throwable failure = Futures.cause(thrown);
                String message = "the %s has failed: %s"
                        .formatted(what, requireNonNullElseGet(failure.getMessage(), failure::toString));
                if (!cancelled) {
                    LOG.warn("The {} has failed: {}", what, failure.toString());
                }
                boolean hopeless = failure instanceof BackupException known
                        ? !known.isPassing()
                        : !(failure instanceof CancellationException);
                ended.complete(new Job(Job.State.FAILED, attempt, done.get(), total, message, hopeless));
            }
        });
    }

    Job job() {
        return ended.getNow(new Job(Job.State.RUNNING, attempt, done.get(), total, null, false));
    }

    void expect(long bytes) {
        total = bytes;
    }

    /** Called by the work, which it ends if that is cancelled. */
    void advance(long bytes) {
        if (cancelled) {
            throw new CancellationException("it was given up");
        }
        done.addAndGet(bytes);
    }

    void cancel() {
        cancelled = true;
    }
}
