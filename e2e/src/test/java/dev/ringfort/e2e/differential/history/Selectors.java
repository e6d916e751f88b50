package dev.ringfort.e2e.differential.history;

import static dev.ringfort.e2e.differential.history.Scalar.BIGINT;
import static dev.ringfort.e2e.differential.history.Scalar.BLOB;
import static dev.ringfort.e2e.differential.history.Scalar.DATE;
import static dev.ringfort.e2e.differential.history.Scalar.DURATION;
import static dev.ringfort.e2e.differential.history.Scalar.FLOAT;
import static dev.ringfort.e2e.differential.history.Scalar.INT;
import static dev.ringfort.e2e.differential.history.Scalar.NUMBERS;
import static dev.ringfort.e2e.differential.history.Scalar.TEXT;
import static dev.ringfort.e2e.differential.history.Scalar.TIMESTAMP;
import static dev.ringfort.e2e.differential.history.Scalar.TIMEUUID;

import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/** What a query selects from one table: columns, their parts, and functions of them. */
record Selectors(Dice dice, Terms terms, Table table, boolean json) {

    private record Selector(Cql cql, Type type) {
        boolean isPrintable() {
            return CassandraFaults.canPrint(type, cql);
        }

        Selector inside(String function, Type result) {
            return new Selector(Cql.of(function, "(", cql, ")"), result);
        }

        Selector followedBy(Type result, Object... parts) {
            return new Selector(Cql.of(cql, Cql.of(parts)), result);
        }
    }

    Cql function() {
        return aliased(
                switch (dice.below(10)) {
                    case 0, 1, 2 -> cellTime();
                    case 3 -> Cql.of("token(", Table.names(table.partitionKey()), ")");
                    default -> shown(dice.between(1, 2)).cql();
                });
    }

    Cql aggregate() {
        Selector argument = shown(dice.oneOf(0, 0, 1));
        boolean adds = !json || CassandraFaults.canPrint(argument.type(), Cql.of("sum(", argument.cql(), ")"));
        String function = adds && (NUMBERS.contains(argument.type()) || terms.slips())
                ? dice.oneOf("sum", "avg", "min", "max")
                : dice.oneOf("count", "min", "max");
        return aliased(
                dice.percent(20) || !CassandraFaults.canTakeExtremeOf(argument.type())
                        ? Cql.text(dice.oneOf("count(*)", "count(1)"))
                        : Cql.of(function, "(", argument.cql(), ")"));
    }

    private Cql aliased(Cql selector) {
        return dice.percent(15) || CassandraFaults.needsAlias(selector)
                ? Cql.of(selector, " AS ", dice.oneOf("a", "\"B c\""))
                : selector;
    }

    private Cql cellTime() {
        Column column = dice.pick(terms.slips() ? table.columns() : table.outsideKey());
        if (json && !CassandraFaults.canShowCellTimesAsJson(column)) {
            return Cql.of("maxwritetime(", column.name(), ")");
        }
        var whole = new Selector(Cql.text(column.name()), column.type());
        Selector cell = column.isUnfrozen() && dice.percent(30) ? part(whole) : whole;
        return Cql.of(
                dice.oneOf("writetime", "ttl", "maxwritetime"),
                "(",
                CassandraFaults.elementWithCellTime(cell.cql()),
                ")");
    }

    private Selector shown(int depth) {
        Selector selector = expression(depth);
        return !json || selector.isPrintable() ? selector : expression(0);
    }

    private Selector expression(int depth) {
        if (depth == 0) {
            Column column = dice.pick(table.columns().stream()
                    .filter(any -> CassandraFaults.knowsTypeOf(any, table))
                    .toList());
            return new Selector(Cql.text(column.name()), column.type());
        }
        Selector inner = expression(depth - 1);
        if (!CassandraFaults.canBeArgument(inner.cql())) {
            return inner;
        }
        Type type = terms.slips() ? dice.pick(table.columns()).type() : inner.type();
        if (dice.percent(12) && inner.isPrintable()) {
            return inner.inside(CassandraFaults.TO_JSON, TEXT);
        }
        var operand = new Selector(inner.cql(), type);
        return switch (type) {
            case Scalar scalar -> dice.percent(15) ? inner.inside(scalar.cql() + "_as_blob", BLOB) : of(scalar, inner);
            case Type.VectorOf(Scalar element, int _) when element == FLOAT -> similarity(operand);
            case Type.TupleOf _, Type.VectorOf _ -> inner;
            case UserType _ -> part(operand);
            case Type.ListOf _ -> ofCollection(operand);
            case Type.SetOf _, Type.MapOf _ -> dice.percent(50) ? part(operand) : ofCollection(operand);
        };
    }

    private Selector of(Scalar type, Selector inner) {
        return switch (type) {
            case TINYINT, SMALLINT, INT, BIGINT, VARINT, FLOAT, DOUBLE, DECIMAL -> ofNumber(inner);
            case TIMEUUID, TIMESTAMP, DATE -> ofTime(type, inner);
            case BLOB -> {
                Scalar result = dice.oneOf(TEXT, Scalar.ASCII, Scalar.VARINT, Scalar.SMALLINT);
                yield inner.inside("blob_as_" + result.cql(), result);
            }
            case ASCII, TEXT -> dice.percent(50) ? cast(inner, TEXT) : arithmetic(inner, "+", type);
            case BOOLEAN, INET, UUID, TIME -> cast(inner, dice.oneOf(TEXT, Scalar.ASCII));
            case DURATION -> inner;
        };
    }

    private Selector ofNumber(Selector inner) {
        boolean isSum = CassandraFaults.wouldNeedParentheses(inner.cql());
        return switch (dice.below(6)) {
            case 0, 1 -> cast(inner, dice.percent(20) ? TEXT : dice.pick(NUMBERS));
            case 2 ->
                isSum || !CassandraFaults.canNegate(inner.type()) || dice.percent(70)
                        ? inner.inside(
                                dice.percent(50) && CassandraFaults.canRound(inner.type()) ? "round" : "abs",
                                inner.type())
                        : new Selector(Cql.of("- ", inner.cql()), inner.type());
            default ->
                arithmetic(
                        inner, isSum ? dice.oneOf("+", "-") : dice.oneOf("+", "-", "*", "/", "%"), dice.pick(NUMBERS));
        };
    }

    private Selector ofTime(Scalar type, Selector inner) {
        if (!CassandraFaults.canTakeTimeOf(inner.cql())) {
            return inner;
        }
        if (!CassandraFaults.canTakeDateOf(inner.cql())) {
            return inner.inside("to_unix_timestamp", BIGINT);
        }
        return switch (dice.below(6)) {
            case 0 -> inner.inside("to_unix_timestamp", BIGINT);
            case 1 -> inner.inside("to_date", DATE);
            case 2 -> inner.inside("to_timestamp", TIMESTAMP);
            case 3 -> cast(inner, dice.oneOf(TEXT, DATE, TIMESTAMP));
            case 4 -> inner.inside(dice.oneOf("min_timeuuid", "max_timeuuid"), TIMEUUID);
            default -> type == TIMEUUID ? inner : arithmetic(inner, dice.oneOf("+", "-"), DURATION);
        };
    }

    private Selector arithmetic(Selector left, String operator, Scalar rightType) {
        if (!CassandraFaults.canCombine(left.type(), rightType)
                || (CassandraFaults.printsToCombine(left.type(), rightType) && !left.isPrintable())) {
            return left;
        }
        List<Column> columns = table.columns().stream()
                .filter(column -> column.type() == rightType)
                .toList();
        Cql right = columns.isEmpty()
                ? Cql.of("(", rightType.cql(), ") ", terms.any(rightType))
                : Cql.text(dice.pick(columns).name());
        return new Selector(Cql.of(left.cql(), " ", operator, " ", right), widest(left.type(), rightType));
    }

    private static Type widest(Type left, Scalar right) {
        if (!(left instanceof Scalar number && NUMBERS.contains(number) && NUMBERS.contains(right))) {
            return left;
        }
        Scalar wider = Collections.max(List.of(number, right));
        Scalar narrower = Collections.min(List.of(number, right));
        if (narrower == Scalar.VARINT && wider != narrower) {
            return Scalar.DECIMAL;
        }
        return wider == FLOAT && narrower == BIGINT ? Scalar.DOUBLE : wider;
    }

    private static Selector cast(Selector inner, Scalar result) {
        boolean prints = result == TEXT || result == Scalar.ASCII || result == Scalar.DECIMAL;
        return (!prints || inner.isPrintable())
                        && CassandraFaults.canCastWithinExpression(inner.type(), result)
                        && (result != Scalar.VARINT || CassandraFaults.canCastToVarint(inner.type()))
                ? new Selector(Cql.of("CAST(", inner.cql(), " AS ", result.cql(), ")"), result)
                : inner;
    }

    private Selector similarity(Selector vector) {
        String function = "similarity_" + dice.oneOf("cosine", "euclidean", "dot_product");
        return vector.followedBy(FLOAT, ", ", terms.any(vector.type())).inside(function, FLOAT);
    }

    private Selector ofCollection(Selector inner) {
        if (dice.percent(25)) {
            return inner.inside("collection_count", INT);
        }
        if (inner.type() instanceof Type.MapOf(Type key, Type value)) {
            return dice.percent(50)
                    ? inner.inside("map_keys", new Type.SetOf(key))
                    : inner.inside("map_values", new Type.ListOf(value));
        }
        Type element = inner.type().parts().getFirst();
        String function = NUMBERS.contains(element) ? dice.oneOf("sum", "avg", "min", "max") : dice.oneOf("min", "max");
        return inner.inside("collection_" + function, element);
    }

    private Selector part(Selector whole) {
        Type type = whole.type();
        if (type instanceof UserType user) {
            UserType.Field field = dice.pick(user.fields());
            return whole.followedBy(field.type(), ".", field.name());
        }
        if (type instanceof Type.ListOf) {
            return whole;
        }
        Supplier<Cql> key = () -> terms.after("[", terms.value(type.parts().getFirst()));
        return switch (dice.below(5)) {
            case 0 -> whole.followedBy(type, "[", key.get(), " ..]");
            case 1 -> whole.followedBy(type, "[.. ", key.get(), "]");
            case 2 -> whole.followedBy(type, "[", key.get(), " .. ", key.get(), "]");
            default -> whole.followedBy(type.parts().getLast(), "[", key.get(), "]");
        };
    }
}
