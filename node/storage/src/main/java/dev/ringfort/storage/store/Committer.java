package dev.ringfort.storage.store;

import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.storage.commitlog.CommitLog;
import dev.ringfort.storage.commitlog.LogPosition;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes writes through the log into the memtables, group by group, on a worker of its own. Safe on any thread.
 *
 * <p>All that arrives during one sync forms the next group. Since this worker alone writes memtables, and in the order
 * of the log, a memtable always holds exactly its table's writes between two positions.
 */
final class Committer {
    private static final Logger LOG = LoggerFactory.getLogger(Committer.class);

    private static final Duration CONFIRM_AFTER = Duration.ofMillis(250);

    private final StoreSettings settings;
    private final CommitLog log;
    private final Memtables memtables;
    private final Flusher flusher;
    private final Admission admission;
    private final Loop worker;
    private final WriteQueue queue;

    // The fields below are the worker's own.

    /** Set if a durable group did not get into the memtables. No flush may then move a replay floor past it. */
    private @Nullable Throwable broken;

    private boolean confirming;
    private boolean logFailing;

    Committer(
            StoreSettings settings,
            CommitLog log,
            Memtables memtables,
            Flusher flusher,
            Admission admission,
            Loop worker) {
        this.settings = settings;
        this.log = log;
        this.memtables = memtables;
        this.flusher = flusher;
        this.admission = admission;
        this.worker = worker;
        queue = new WriteQueue(settings.queueBytes());
    }

    long waitingWrites() {
        return queue.writes();
    }

    CompletableFuture<Void> write(Mutation mutation, Loop loop) {
        WriteQueue.Write write = WriteQueue.Write.of(mutation, loop);
        if (queue.add(write)) {
            // By way of the loop, so that the other writes of this turn join the group.
            loop.execute(this::wake);
        }
        return write.done();
    }

    /** Runs the task on the worker, after the writes made so far and before any later one. */
    void betweenWrites(Runnable task) {
        if (queue.add(new WriteQueue.Barrier(task))) {
            wake();
        }
    }

    void refuseWrites() {
        queue.close();
    }

    private void wake() {
        worker.execute(this::step);
    }

    private void step() {
        switch (queue.peek()) {
            case null -> confirmSoon();
            case WriteQueue.Barrier(Runnable task) -> {
                queue.removeBarrier();
                task.run();
                wake();
            }
            case WriteQueue.Write _ -> {
                switch (verdict()) {
                    case Admission.Wait(Duration delay) -> worker.schedule(delay, this::step);
                    case Admission.Refuse(String reason) -> serveGroup(_ -> new WriteRefusedException(reason));
                    case Admission.Admit _ -> serveGroup(this::commit);
                }
            }
        }
    }

    private Admission.Verdict verdict() {
        if (broken != null) {
            return new Admission.Refuse("the store takes no writes until the node restarts, after " + broken);
        }
        try {
            return admission.judge(queue.nextGroupBytes(settings.groupBytes()));
        } catch (UncheckedIOException failure) {
            return new Admission.Refuse(String.valueOf(failure.getMessage()));
        }
    }

    private void serveGroup(Function<List<Mutation>, @Nullable Throwable> attempt) {
        List<WriteQueue.Write> group = queue.takeGroup(settings.groupBytes());
        List<Mutation> mutations = new ArrayList<>(group.size());
        group.forEach(write -> mutations.add(write.mutation()));
        Throwable failure = attempt.apply(mutations);
        queue.finished(group);
        answer(group, failure);
        wake();
    }

    /** Returns the failure, if any. */
    private @Nullable Throwable commit(List<Mutation> group) {
        LogPosition end;
        try {
            end = log.append(group);
            logFailing = false;
        } catch (RuntimeException | OutOfMemoryError failure) {
            if (!logFailing) {
                LOG.error("Writes are failing, because the commit log cannot be written", failure);
            }
            logFailing = true;
            return failure;
        }
        try {
            if (memtables.apply(group, end)) {
                flusher.wake();
            }
            return null;
        } catch (RuntimeException | OutOfMemoryError failure) {
            LOG.error("Logged writes could not be applied; no more are taken until the node restarts", failure);
            broken = failure;
            return failure;
        }
    }

    private static void answer(List<WriteQueue.Write> group, @Nullable Throwable failure) {
        Map<Loop, List<CompletableFuture<Void>>> byLoop = new LinkedHashMap<>();
        for (WriteQueue.Write write : group) {
            byLoop.computeIfAbsent(write.loop(), _ -> new ArrayList<>()).add(write.done());
        }
        byLoop.forEach((loop, futures) -> loop.execute(() -> {
            for (CompletableFuture<Void> done : futures) {
                if (failure == null) {
                    done.complete(null);
                } else {
                    done.completeExceptionally(failure);
                }
            }
        }));
    }

    private void confirmSoon() {
        if (!confirming) {
            confirming = true;
            worker.schedule(CONFIRM_AFTER, () -> {
                confirming = false;
                try {
                    log.confirm();
                } catch (UncheckedIOException failure) {
                    LOG.error("The commit log could not be written", failure);
                }
            });
        }
    }
}
