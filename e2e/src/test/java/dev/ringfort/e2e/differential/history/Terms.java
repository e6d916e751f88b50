package dev.ringfort.e2e.differential.history;

import com.datastax.oss.protocol.internal.ProtocolConstants;
import java.util.List;
import java.util.stream.IntStream;

/** Writes values into statements, as literals or markers. For one thread. */
final class Terms {

    private final Dice dice;
    private final Palette palette;
    private final Schema schema;
    private final boolean careless;

    /** @param careless whether some values are of the wrong type, or missing */
    Terms(Dice dice, Palette palette, Schema schema, boolean careless) {
        this.schema = schema;
        this.dice = dice;
        this.palette = palette;
        this.careless = careless;
    }

    static Cql unset() {
        return Cql.bound("", ProtocolConstants.UNSET_VALUE);
    }

    /** Whether to make a mistake at this point. */
    boolean slips() {
        return careless && dice.percent(15);
    }

    Value value(Type type) {
        return palette.value(type, dice.below(Palette.SIZE));
    }

    /** One of the few that the table's rows have. */
    Value value(Table table, Column column) {
        return value(table, column, table.spread(column));
    }

    Value value(Table table, Column column, int spread) {
        Value value = IntStream.iterate(dice.below(spread), number -> number + 1)
                .mapToObj(number -> palette.value(column.type(), number))
                .filter(candidate -> CassandraFaults.canBeValueOf(column, table, candidate))
                .findFirst()
                .orElseThrow();
        return table.isDescending(column) ? CassandraFaults.forDescendingColumn(value) : value;
    }

    Cql any(Type type) {
        return of(value(type));
    }

    Cql anyOrNull(Type type) {
        return dice.percent(10) ? of(Value.NULL) : any(type);
    }

    Cql number(int least, int most) {
        return of(Samples.ofInt(slips() ? dice.between(-1, 0) : dice.between(least, most)));
    }

    Cql of(Value value) {
        return after("=", value);
    }

    /** As the right side of a relation. */
    Cql after(String operator, Value value) {
        if (slips()) {
            if (dice.percent(30) || !CassandraFaults.refusesConstantsFor(value)) {
                return Cql.text(dice.pick(CassandraFaults.refusedCollections(schema)));
            }
            return dice.percent(40) && CassandraFaults.canBeNull(operator)
                    ? Cql.bound("null", null)
                    : Cql.text(dice.pick(CassandraFaults.REFUSED_CONSTANTS));
        }
        return exactly(value);
    }

    Cql exactly(Value value) {
        return dice.percent(70) && CassandraFaults.canBeBound(value)
                ? Cql.bound(value.literal(), value.bytes())
                : Cql.text(value.literal());
    }

    /** In parentheses, as a tuple is written. */
    Cql tuple(List<Value> values) {
        return enclosed(values, Palette.tuple(values));
    }

    /** In parentheses, as the right side of IN is written. */
    Cql choices(List<Value> values) {
        return enclosed(values, Palette.list(values));
    }

    /** In parentheses, each value by itself. */
    Cql each(List<Value> values) {
        return Cql.of(
                "(", Cql.commas(values.stream().map(value -> after("IN", value)).toList()), ")");
    }

    private Cql enclosed(List<Value> values, Value whole) {
        Cql parts = each(values);
        return dice.percent(25) && CassandraFaults.canBeBound(whole)
                ? Cql.bound(parts.literal(), whole.bytes())
                : parts;
    }
}
