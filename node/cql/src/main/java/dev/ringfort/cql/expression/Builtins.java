package dev.ringfort.cql.expression;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.core.type.Uuids;
import dev.ringfort.core.type.Validity;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Context;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/** The built-in functions, each under its name in snake case and its older one without underscores. */
final class Builtins {
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final long LEAST_LOW_HALF = 0x8080_8080_8080_8080L;
    private static final long GREATEST_LOW_HALF = 0x7f7f_7f7f_7f7f_7f7fL;

    /** In the low half of a version 1 UUID, says that the node is a random number and not a network card. */
    private static final long RANDOM_NODE = 1L << 40;

    private static final Map<String, List<Builtin>> BY_NAME = all();

    private Builtins() {}

    static List<Builtin> named(String name, Layout layout) {
        if (name.equals("token")) {
            return List.of(new Builtin(
                    layout.partitionKeyColumns().stream().map(Column::type).toList(),
                    Scalar.BIGINT,
                    (key, _) -> Numbers.ofLong(tokenOf(Layout.routingKey(key)).value())));
        }
        List<Builtin> overloads = BY_NAME.get(name);
        if (overloads == null) {
            throw new CqlException.Invalid("Ringfort does not support the function " + name
                    + ". It has token, writetime, ttl, count(*), uuid, and the time and blob conversion functions.");
        }
        return overloads;
    }

    private static Token tokenOf(Bytes key) {
        return key.isEmpty() ? Token.MIN : Token.of(key);
    }

    private static Map<String, List<Builtin>> all() {
        Map<String, List<Builtin>> all = new HashMap<>();
        BiConsumer<String, List<Builtin>> define = (name, overloads) -> {
            all.put(name, overloads);
            all.put(name.replace("_", ""), overloads);
        };
        define.accept("uuid", fromContext(Scalar.UUID, Builtins::randomUuid));
        define.accept("now", fromContext(Scalar.TIMEUUID, Builtins::newTimeUuid));
        define.accept("current_timeuuid", fromContext(Scalar.TIMEUUID, Builtins::newTimeUuid));
        define.accept("current_timestamp", fromContext(Scalar.TIMESTAMP, context -> Numbers.ofLong(millis(context))));
        define.accept("current_date", fromContext(Scalar.DATE, context -> date(millis(context))));
        define.accept(
                "current_time",
                fromContext(
                        Scalar.TIME,
                        context -> Numbers.ofLong(Math.floorMod(millis(context), MILLIS_PER_DAY) * 1_000_000)));
        define.accept("to_timestamp", fromMoment(Scalar.TIMESTAMP, Numbers::ofLong));
        define.accept("to_unix_timestamp", fromMoment(Scalar.BIGINT, Numbers::ofLong));
        define.accept("to_date", fromMoment(Scalar.DATE, Builtins::date));
        define.accept(
                "min_timeuuid",
                fromMoment(Scalar.TIMEUUID, millis -> Uuids.of(Uuids.highHalfAt(ticks(millis)), LEAST_LOW_HALF)));
        define.accept(
                "max_timeuuid",
                fromMoment(
                        Scalar.TIMEUUID,
                        millis -> Uuids.of(Uuids.highHalfAt(ticks(millis + 1) - 1), GREATEST_LOW_HALF)));
        for (Scalar type : EnumSet.complementOf(EnumSet.of(Scalar.BLOB))) {
            for (String name : type == Scalar.TEXT ? List.of("text", "varchar") : List.of(type.cql())) {
                define.accept(name + "_as_blob", reinterpreting(type, Scalar.BLOB));
                define.accept("blob_as_" + name, reinterpreting(Scalar.BLOB, type));
            }
        }
        return Map.copyOf(all);
    }

    private static List<Builtin> fromContext(Type result, Function<Context, Bytes> body) {
        return List.of(new Builtin(List.of(), result, (_, context) -> body.apply(context)));
    }

    /** A function of anything that names a moment, which the body gets in milliseconds since 1970. */
    private static List<Builtin> fromMoment(Type result, LongFunction<Bytes> body) {
        return List.of(
                fromMoment(Scalar.TIMESTAMP, Numbers::read, result, body),
                fromMoment(
                        Scalar.DATE,
                        date -> ((int) Numbers.read(date) ^ Integer.MIN_VALUE) * MILLIS_PER_DAY,
                        result,
                        body),
                fromMoment(Scalar.TIMEUUID, Builtins::millisOfTimeUuid, result, body));
    }

    private static Builtin fromMoment(
            Type parameter, ToLongFunction<Bytes> millis, Type result, LongFunction<Bytes> body) {
        return new Builtin(
                List.of(parameter),
                result,
                (arguments, _) ->
                        arguments.getFirst().isEmpty() ? null : body.apply(millis.applyAsLong(arguments.getFirst())));
    }

    private static List<Builtin> reinterpreting(Type from, Type to) {
        return List.of(new Builtin(List.of(from), to, (arguments, _) -> {
            Validity.check(to, arguments.getFirst());
            return arguments.getFirst();
        }));
    }

    private static long millis(Context context) {
        return Math.floorDiv(context.clock().micros(), 1000);
    }

    private static long millisOfTimeUuid(Bytes uuid) {
        return Math.floorDiv(Uuids.ticks(new Decoder(uuid).i64()) - Uuids.TICKS_BEFORE_1970, Uuids.TICKS_PER_MILLI);
    }

    private static long ticks(long millis) {
        return Math.addExact(Math.multiplyExact(millis, Uuids.TICKS_PER_MILLI), Uuids.TICKS_BEFORE_1970);
    }

    private static Bytes date(long millis) {
        return Numbers.ofInt(Math.toIntExact(Math.floorDiv(millis, MILLIS_PER_DAY)) ^ Integer.MIN_VALUE);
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
