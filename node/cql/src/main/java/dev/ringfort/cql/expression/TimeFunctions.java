package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Span;
import dev.ringfort.core.type.Type;
import dev.ringfort.core.type.Uuids;
import dev.ringfort.cql.plan.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that give the present or a new UUID, and that convert and round moments. */
final class TimeFunctions {
    private static final long LEAST_LOW_HALF = 0x8080_8080_8080_8080L;
    private static final long GREATEST_LOW_HALF = 0x7f7f_7f7f_7f7f_7f7fL;

    /** In the low half of a version 1 UUID, says that the node is a random number and not a network card. */
    private static final long RANDOM_NODE = 1L << 40;

    private TimeFunctions() {}

    static void define(BiConsumer<String, List<Builtin>> define) {
        define.accept("uuid", fromContext(Scalar.UUID, TimeFunctions::randomUuid));
        define.accept("now", fromContext(Scalar.TIMEUUID, TimeFunctions::newTimeUuid));
        define.accept("current_timeuuid", fromContext(Scalar.TIMEUUID, TimeFunctions::newTimeUuid));
        define.accept("current_timestamp", fromContext(Scalar.TIMESTAMP, context -> Numbers.ofLong(millis(context))));
        define.accept(
                "current_date", fromContext(Scalar.DATE, context -> Timeline.value(Scalar.DATE, millis(context))));
        define.accept(
                "current_time",
                fromContext(
                        Scalar.TIME,
                        context -> Numbers.ofLong(
                                Math.floorMod(millis(context), Timeline.MILLIS_PER_DAY) * Timeline.NANOS_PER_MILLI)));
        define.accept("to_timestamp", converting(Scalar.TIMESTAMP, Scalar.TIMEUUID, Scalar.DATE));
        define.accept("to_date", converting(Scalar.DATE, Scalar.TIMEUUID, Scalar.TIMESTAMP));
        define.accept("to_unix_timestamp", converting(Scalar.BIGINT, Scalar.TIMEUUID, Scalar.TIMESTAMP, Scalar.DATE));
        define.accept("min_timeuuid", timeUuidWithin(0, LEAST_LOW_HALF));
        define.accept("max_timeuuid", timeUuidWithin(Uuids.TICKS_PER_MILLI - 1, GREATEST_LOW_HALF));
        define.accept("floor", floors());
    }

    static List<Builtin> converting(Scalar result, Scalar... parameters) {
        return Stream.of(parameters)
                .map(from ->
                        Builtin.unary(from, result, moment -> Timeline.value(result, Timeline.millis(from, moment))))
                .toList();
    }

    private static List<Builtin> fromContext(Type result, Function<Context, Bytes> body) {
        return List.of(new Builtin(List.of(), result, (_, context) -> body.apply(context)));
    }

    private static List<Builtin> timeUuidWithin(int tickOfMilli, long lowHalf) {
        return List.of(Builtin.unary(Scalar.TIMESTAMP, Scalar.TIMEUUID, timestamp -> {
            long ticks = Math.multiplyExact(Numbers.read(timestamp), Uuids.TICKS_PER_MILLI);
            return Uuids.of(Uuids.highHalfAt(Math.addExact(ticks, Uuids.TICKS_BEFORE_1970 + tickOfMilli)), lowHalf);
        }));
    }

    private static List<Builtin> floors() {
        List<Builtin> floors = new ArrayList<>();
        for (Scalar type : List.of(Scalar.TIMESTAMP, Scalar.TIMEUUID, Scalar.DATE)) {
            Scalar result = type == Scalar.DATE ? type : Scalar.TIMESTAMP;
            Function<List<Bytes>, @Nullable Bytes> body = arguments -> {
                long start = arguments.size() > 2 ? Timeline.millis(result, arguments.get(2)) : 0;
                return Timeline.floor(
                        result, Timeline.millis(type, arguments.get(0)), Span.of(arguments.get(1)), start);
            };
            floors.add(Builtin.ofMeaningful(List.of(type, Scalar.DURATION), result, body));
            floors.add(Builtin.ofMeaningful(List.of(type, Scalar.DURATION, result), result, body));
        }
        floors.add(Builtin.binary(
                Scalar.TIME,
                Scalar.DURATION,
                Scalar.TIME,
                (time, step) -> Numbers.ofLong(Timeline.floorOfDay(Numbers.read(time), Span.of(step)))));
        return List.copyOf(floors);
    }

    private static long millis(Context context) {
        return Math.floorDiv(context.clock().micros(), 1000);
    }

    private static Bytes randomUuid(Context context) {
        return Uuids.of((context.random().nextLong() & ~0xf000L) | 0x4000L, randomLowHalf(context));
    }

    private static Bytes newTimeUuid(Context context) {
        long ticks = context.timestamps().next() * (Uuids.TICKS_PER_MILLI / 1000) + Uuids.TICKS_BEFORE_1970;
        return Uuids.of(Uuids.highHalfAt(ticks), randomLowHalf(context) | RANDOM_NODE);
    }

    private static long randomLowHalf(Context context) {
        return context.random().nextLong() >>> 2 | Long.MIN_VALUE;
    }
}
