package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Span;
import dev.ringfort.core.type.Uuids;
import java.time.Instant;
import java.time.ZoneOffset;

/** Reckons with timestamps, dates and timeuuids as milliseconds since 1970, on the calendar of UTC. */
final class Timeline {
    static final long MILLIS_PER_DAY = 86_400_000;
    static final long NANOS_PER_MILLI = 1_000_000;
    private static final double MILLIS_PER_MEAN_MONTH = 365.2425 / 12 * MILLIS_PER_DAY;

    private Timeline() {}

    static long millis(Scalar type, Bytes moment) {
        return switch (type) {
            case DATE -> ((int) Numbers.read(moment) ^ Integer.MIN_VALUE) * MILLIS_PER_DAY;
            case TIMEUUID ->
                Math.floorDiv(Uuids.ticks(new Decoder(moment).i64()) - Uuids.TICKS_BEFORE_1970, Uuids.TICKS_PER_MILLI);
            default -> Numbers.read(moment);
        };
    }

    /** As a date, a timestamp or a bigint. */
    static Bytes value(Scalar type, long millis) {
        return type == Scalar.DATE
                ? Numbers.ofInt(Math.toIntExact(Math.floorDiv(millis, MILLIS_PER_DAY)) ^ Integer.MIN_VALUE)
                : Numbers.ofLong(millis);
    }

    /** A date or timestamp, moved by a multiple of the span. */
    static Bytes shift(Scalar type, Bytes moment, Span span, int times) {
        if (isTooFine(type, span)) {
            throw new Builtin.Failure(tooFine(type));
        }
        return value(type, plus(millis(type, moment), span, times));
    }

    /** The latest date or timestamp up to {@code millis} that is a whole number of steps after the start. */
    static Bytes floor(Scalar type, long millis, Span step, long start) {
        requireForward(step);
        if (isTooFine(type, step) || start > millis) {
            throw new MalformedException(start > millis ? "the steps start after the moment" : tooFine(type));
        }
        double meanLength = step.months() * MILLIS_PER_MEAN_MONTH + fixedMillis(step);
        if (meanLength == 0) {
            return value(type, millis);
        }
        long elapsed = Math.subtractExact(millis, start);
        if (step.months() == 0) {
            return value(type, millis - elapsed % fixedMillis(step));
        }
        // Months stray from their mean by days only, so this is at most two steps too many.
        long steps = (long) (elapsed / meanLength) + 1;
        while (plus(start, step, steps) > millis) {
            steps--;
        }
        return value(type, plus(start, step, steps));
    }

    static long floorOfDay(long nanos, Span step) {
        requireForward(step);
        if (step.months() != 0 || step.days() != 0 || step.nanos() > MILLIS_PER_DAY * NANOS_PER_MILLI) {
            throw new MalformedException("a time of day needs a step of hours or less");
        }
        return step.nanos() == 0 ? nanos : nanos - nanos % step.nanos();
    }

    /** Months first; a day that the month lacks becomes its last. */
    private static long plus(long millis, Span span, long times) {
        long moved = Instant.ofEpochMilli(millis)
                .atOffset(ZoneOffset.UTC)
                .plusMonths(span.months() * times)
                .toInstant()
                .toEpochMilli();
        return Math.addExact(moved, Math.multiplyExact(fixedMillis(span), times));
    }

    private static long fixedMillis(Span span) {
        return span.days() * MILLIS_PER_DAY + span.nanos() / NANOS_PER_MILLI;
    }

    private static void requireForward(Span step) {
        if (step.months() < 0 || step.days() < 0 || step.nanos() < 0) {
            throw new MalformedException("the step is negative");
        }
    }

    private static boolean isTooFine(Scalar type, Span span) {
        return type == Scalar.DATE ? span.nanos() != 0 : span.nanos() % NANOS_PER_MILLI != 0;
    }

    private static String tooFine(Scalar type) {
        return "a " + type.cql() + " moves by whole " + (type == Scalar.DATE ? "days" : "milliseconds") + " only";
    }
}
