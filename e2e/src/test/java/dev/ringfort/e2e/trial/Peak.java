package dev.ringfort.e2e.trial;

import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** The greatest value of a gauge, which a thread of its own reads ten times a second until this is closed. */
final class Peak implements AutoCloseable {
    private final AtomicLong greatest = new AtomicLong();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> sampling;

    Peak(LongSupplier gauge) {
        sampling = timer.scheduleAtFixedRate(
                () -> greatest.accumulateAndGet(gauge.getAsLong(), Math::max), 0, 100, TimeUnit.MILLISECONDS);
    }

    long value() {
        if (sampling.state() == Future.State.FAILED) {
            throw new Violation("a gauge could not be read: %s", sampling.exceptionNow());
        }
        return greatest.get();
    }

    @Override
    public void close() {
        timer.close();
    }
}
