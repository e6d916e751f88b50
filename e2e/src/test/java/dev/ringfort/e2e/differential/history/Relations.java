package dev.ringfort.e2e.differential.history;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The relations of a WHERE clause on one table.
 *
 * @param fewestChoices on the right side of IN
 */
record Relations(Dice dice, Terms terms, Table table, int fewestChoices) {
    static Cql where(List<Cql> relations) {
        return relations.isEmpty() ? Cql.NOTHING : Cql.of(" WHERE ", Cql.join(" AND ", relations));
    }

    /** {@code =} or, with the given chance, {@code IN} on each column. */
    List<Cql> fixing(List<Column> columns, int percentIn) {
        List<Cql> relations = new ArrayList<>();
        for (Column column : columns) {
            if (terms.slips()) {
                relations.addAll(dice.repeat(0, 2, () -> filter(dice.pick(table.columns()))));
            } else {
                relations.add(dice.percent(percentIn) ? in(column) : compared(column, "="));
            }
        }
        return relations;
    }

    /** Fixes the first clustering columns, and perhaps bounds the next ones. */
    List<Cql> rows(int percentIn) {
        List<Column> clustering = table.clustering();
        int fixed = dice.between(0, clustering.size());
        List<Cql> relations = new ArrayList<>(
                fixed > 0 && dice.percent(20)
                        ? List.of(fixingTuple(clustering.subList(0, fixed), percentIn))
                        : fixing(clustering.subList(0, fixed), percentIn));
        List<Column> rest = clustering.subList(fixed, clustering.size());
        if (!rest.isEmpty() && dice.percent(75)) {
            relations.addAll(
                    dice.percent(40) ? tupleBounds(rest) : bounds(operator -> compared(rest.getFirst(), operator)));
        }
        return relations;
    }

    List<Cql> tokens() {
        Function<String, Cql> relation =
                operator -> Cql.of("token(", Table.names(table.partitionKey()), ") ", operator, " ", token(operator));
        return dice.percent(10) ? List.of(relation.apply("=")) : bounds(relation);
    }

    /** Any relation that suits the column's type, for ALLOW FILTERING. */
    Cql filter(Column column) {
        if (!CassandraFaults.canFilterOn(column)) {
            return filter(dice.pick(table.columns()));
        }
        String name = column.name();
        if (column.type().isCollection()
                && CassandraFaults.knowsTypeOf(column, table)
                && dice.percent(column.isUnfrozen() ? 95 : 50)) {
            if (column.type() instanceof Type.MapOf(Type key, Type value) && dice.percent(60)) {
                return dice.percent(50)
                        ? Cql.of(name, " CONTAINS KEY ", terms.any(key))
                        : Cql.of(name, "[", terms.any(key), "] = ", terms.any(value));
            }
            return Cql.of(name, " CONTAINS ", terms.any(column.type().parts().getLast()));
        }
        return dice.percent(15) ? in(column) : compared(column, dice.oneOf("=", "=", "<", "<=", ">", ">="));
    }

    private List<Cql> bounds(Function<String, Cql> relation) {
        return dice.some(List.of(">", "<"), 1, 2).stream()
                .map(operator -> relation.apply(operator + dice.oneOf("", "=")))
                .toList();
    }

    private List<Cql> tupleBounds(List<Column> columns) {
        Supplier<List<Value>> bound = () -> values(columns.subList(0, dice.between(1, columns.size())));
        List<Value> lower = bound.get();
        List<Value> upper = Stream.generate(bound)
                .filter(other -> CassandraFaults.canBoundTogether(lower, other))
                .findFirst()
                .orElseThrow();
        return bounds(operator -> comparedTuple(columns, operator, operator.startsWith(">") ? lower : upper));
    }

    private Cql token(String operator) {
        if (dice.percent(50)) {
            long token = dice.percent(20) ? dice.oneOf(Long.MIN_VALUE, Long.MAX_VALUE) : dice.anyLong();
            return terms.after("token", Samples.ofLong(CassandraFaults.comparableToken(operator, token)));
        }
        return Cql.of("token", terms.each(values(table.partitionKey())));
    }

    private Cql compared(Column column, String operator) {
        Value value = terms.value(table, column, operator.equals("=") ? table.spread(column) : Palette.SIZE);
        return Cql.of(column.name(), " ", operator, " ", terms.after(operator, value));
    }

    private Cql in(Column column) {
        return Cql.of(column.name(), " IN ", terms.choices(several(() -> terms.value(table, column))));
    }

    private Cql comparedTuple(List<Column> columns, String operator, List<Value> values) {
        return Cql.of("(", Table.names(columns.subList(0, values.size())), ") ", operator, " ", terms.tuple(values));
    }

    private Cql fixingTuple(List<Column> columns, int percentIn) {
        if (!dice.percent(2 * percentIn)) {
            return comparedTuple(columns, "=", values(columns));
        }
        List<List<Value>> rows = several(() -> values(columns));
        // The grammar takes markers for all of the tuples, or for none.
        List<Value> tuples = rows.stream().map(Palette::tuple).toList();
        Value whole = Palette.list(tuples);
        boolean bindable = !rows.isEmpty() && CassandraFaults.canBeBound(whole);
        List<Cql> each = bindable && dice.percent(30)
                ? tuples.stream()
                        .map(tuple -> Cql.bound(tuple.literal(), tuple.bytes()))
                        .toList()
                : rows.stream().map(terms::each).toList();
        Cql choices = Cql.of("(", Cql.commas(each), ")");
        return Cql.of(
                "(",
                Table.names(columns),
                ") IN ",
                bindable && dice.percent(30) ? Cql.bound(choices.literal(), whole.bytes()) : choices);
    }

    private <T> List<T> several(Supplier<T> item) {
        return dice.repeat(dice.percent(10) ? fewestChoices : 1, 4, item);
    }

    private List<Value> values(List<Column> columns) {
        return columns.stream().map(column -> terms.value(table, column)).toList();
    }
}
