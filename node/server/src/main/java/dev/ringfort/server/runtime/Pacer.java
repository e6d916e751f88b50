package dev.ringfort.server.runtime;

import com.sun.management.ThreadMXBean;
import dev.ringfort.core.port.Loop;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps the I/O pool from running far ahead of the request loops. What a disk read produces stays on the heap until its
 * loop gets to it, so thousands of large reads could fill the heap before the first was answered. A result is no larger
 * than what its task allocated, which the JVM counts anyway. Safe on any thread.
 */
final class Pacer {
    private static final long MOST_AHEAD = 4 << 20;
    /** A stopped loop never catches up. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

    private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private final List<Loop> loops;
    private final AtomicLong produced = new AtomicLong();
    /** How much of {@link #produced} the loops are known to have dealt with. */
    private final AtomicLong consumed = new AtomicLong();

    Pacer(List<Loop> loops) {
        this.loops = loops;
    }

    /** Runs the task, and then waits if the loops are too far behind. */
    void run(Runnable task) {
        long before = threads.getCurrentThreadAllocatedBytes();
        task.run();
        long total = produced.addAndGet(threads.getCurrentThreadAllocatedBytes() - before);
        if (total - consumed.get() > MOST_AHEAD) {
            awaitLoops();
            consumed.accumulateAndGet(total, Math::max);
        }
    }

    private void awaitLoops() {
        var caughtUp = new CountDownLatch(loops.size());
        loops.forEach(loop -> loop.execute(caughtUp::countDown));
        try {
            var _ = caughtUp.await(LONGEST_WAIT.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
