package dev.ringfort.server.protocol;

import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Operation;
import dev.ringfort.server.protocol.frame.ErrorCode;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How long statements took and how they failed, by operation and level. Recording only adds to counters that are found
 * by their place in an array, so it neither allocates nor locks. Safe on any thread.
 */
@SuppressWarnings("EnumOrdinal") // They only number the counters.
public final class Timings {
    private static final long[] BOUNDS_IN_NANOS = LongStream.of(
                    100,
                    250,
                    500,
                    1_000,
                    2_500,
                    5_000,
                    10_000,
                    25_000,
                    50_000,
                    100_000,
                    250_000,
                    500_000,
                    1_000_000,
                    2_500_000,
                    5_000_000,
                    10_000_000)
            .map(TimeUnit.MICROSECONDS::toNanos)
            .toArray();

    /** The longest time that each bucket takes. One more bucket has all that took longer. */
    public static final List<Duration> BOUNDS =
            LongStream.of(BOUNDS_IN_NANOS).mapToObj(Duration::ofNanos).toList();

    /**
     * The statements of one operation at one level.
     *
     * @param buckets how many fell into each, failed ones too
     * @param errors has every kind
     */
    public record Series(
            Operation operation, Level level, List<Long> buckets, Duration total, Map<ErrorCode, Long> errors) {}

    private static final class Tally {
        final LongAdder[] buckets = adders(BOUNDS_IN_NANOS.length + 1);
        final LongAdder[] errors = adders(ErrorCode.values().length);

        /** Not nanoseconds, of which a long holds only 292 years: ten days with 10,000 requests in flight. */
        final LongAdder micros = new LongAdder();
    }

    private final Tally[][] tallies = new Tally[Operation.values().length][Level.values().length];

    Timings() {
        for (Tally[] byLevel : tallies) {
            Arrays.setAll(byLevel, _ -> new Tally());
        }
    }

    void record(Operation operation, Level level, long nanos, @Nullable ErrorCode error) {
        Tally tally = tallies[operation.ordinal()][level.ordinal()];
        int bucket = 0;
        while (bucket < BOUNDS_IN_NANOS.length && nanos > BOUNDS_IN_NANOS[bucket]) {
            bucket++;
        }
        tally.buckets[bucket].increment();
        tally.micros.add(TimeUnit.NANOSECONDS.toMicros(nanos + 500));
        if (error != null) {
            tally.errors[error.ordinal()].increment();
        }
    }

    /** Only those that have had a statement. */
    List<Series> snapshot() {
        return Stream.of(Operation.values())
                .flatMap(operation -> Stream.of(Level.values()).map(level -> seriesOf(operation, level)))
                .filter(series -> series.buckets().stream().anyMatch(count -> count > 0))
                .toList();
    }

    private Series seriesOf(Operation operation, Level level) {
        Tally tally = tallies[operation.ordinal()][level.ordinal()];
        Map<ErrorCode, Long> errors = new EnumMap<>(ErrorCode.class);
        Stream.of(ErrorCode.values()).forEach(code -> errors.put(code, tally.errors[code.ordinal()].sum()));
        return new Series(
                operation,
                level,
                Stream.of(tally.buckets).map(LongAdder::sum).toList(),
                Duration.of(tally.micros.sum(), ChronoUnit.MICROS),
                errors);
    }

    private static LongAdder[] adders(int count) {
        return Stream.generate(LongAdder::new).limit(count).toArray(LongAdder[]::new);
    }
}
