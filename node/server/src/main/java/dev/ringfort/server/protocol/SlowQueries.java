package dev.ringfort.server.protocol;

import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Operation;
import dev.ringfort.cql.api.Secrecy;
import dev.ringfort.cql.syntax.Outline;
import dev.ringfort.server.protocol.frame.ErrorCode;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs the statements that took too long, without their values: {@link #BURST} at once, and then one a second. Safe on
 * any thread, which neither waits for the log nor writes it.
 */
final class SlowQueries {
    static final int BURST = 10;

    private static final Logger LOG = LoggerFactory.getLogger(SlowQueries.class);
    private static final long NANOS_PER_LINE = Duration.ofSeconds(1).toNanos();

    /** @param cql null if it was never compiled, and so cannot be told from its values */
    record Query(
            Operation operation,
            Level level,
            long nanos,
            @Nullable ErrorCode error,
            InetAddress client,
            @Nullable String cql) {
        Query {
            // A statement may have megabytes, which must not wait in memory for a log that is blocked.
            cql = cql == null || cql.length() <= Outline.LONGEST ? cql : cql.substring(0, Outline.LONGEST);
        }
    }

    private final long thresholdNanos;
    private final LongSupplier clock;
    private final Executor writer;
    private final LongAdder count = new LongAdder();
    private final LongAdder unlogged = new LongAdder();

    /** When the lines so far would have been written at the steady pace. */
    private final AtomicLong paidUntil;

    /**
     * @param threshold zero if nothing is to count as slow
     * @param clock in nanoseconds
     */
    SlowQueries(Duration threshold, LongSupplier clock, Executor writer) {
        this.thresholdNanos = threshold.isZero() ? Long.MAX_VALUE : threshold.toNanos();
        this.clock = clock;
        this.writer = writer;
        paidUntil = new AtomicLong(clock.getAsLong());
    }

    boolean isSlow(long nanos) {
        return nanos >= thresholdNanos;
    }

    void note(Query query) {
        count.increment();
        if (mayLog()) {
            long skipped = unlogged.sumThenReset();
            writer.execute(() -> log(query, skipped));
        } else {
            unlogged.increment();
        }
    }

    long count() {
        return count.sum();
    }

    private boolean mayLog() {
        long now = clock.getAsLong();
        long paid = paidUntil.get();
        long ahead = Math.max(0, paid - now);
        return ahead <= (BURST - 1) * NANOS_PER_LINE && paidUntil.compareAndSet(paid, now + ahead + NANOS_PER_LINE);
    }

    private static void log(Query query, long skipped) {
        String operation = query.operation().name().toLowerCase(Locale.ROOT);
        String outcome = query.error() == null ? "ok" : query.error().name().toLowerCase(Locale.ROOT);
        String client = query.client().getHostAddress();
        String statement = query.cql() == null ? "(not compiled)" : Secrecy.shown(Outline.of(query.cql()));
        long millis = TimeUnit.NANOSECONDS.toMillis(query.nanos());
        LOG.atWarn()
                .addKeyValue("millis", millis)
                .addKeyValue("operation", operation)
                .addKeyValue("consistency", query.level().name())
                .addKeyValue("outcome", outcome)
                .addKeyValue("client", client)
                .addKeyValue("skipped", skipped)
                .addKeyValue("statement", statement)
                .log(
                        "{} ms, {} at {} for {}, {}{}: {}",
                        millis,
                        operation,
                        query.level(),
                        client,
                        outcome,
                        skipped == 0 ? "" : " (after " + skipped + " that were not logged)",
                        statement);
    }
}
