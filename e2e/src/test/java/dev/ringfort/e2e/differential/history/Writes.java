package dev.ringfort.e2e.differential.history;

import static java.util.stream.Collectors.joining;

import dev.ringfort.e2e.differential.history.Column.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Statements that change one table.
 *
 * @param timestamp the clause that gives the statement's timestamp, if it has one
 */
record Writes(Dice dice, Terms terms, Table table, Cql timestamp) {
    private static final int PERCENT_IN = 10;

    Cql insert() {
        List<Cql> names = new ArrayList<>();
        List<Cql> values = new ArrayList<>();
        for (Column column : inserted()) {
            boolean unset = !column.isKey() && dice.percent(5);
            names.add(unset ? Cql.text(column.name()).onlyWithMarkers() : Cql.text(column.name()));
            values.add(unset ? Terms.unset() : terms.of(value(column)));
        }
        return Cql.of(
                "INSERT INTO ",
                table.name(),
                " (",
                Cql.commas(names),
                ") VALUES (",
                Cql.commas(values),
                ")",
                using(table.hasExpiringInserts()));
    }

    Cql insertJson() {
        String json = CassandraFaults.namedOnceInJson(inserted()).stream()
                .map(column -> Samples.jsonString(column.name()) + ": "
                        + (terms.slips()
                                ? dice.oneOf("null", "[]", "\"no such\"", "7.75")
                                : value(column).json()))
                .collect(joining(", ", "{", "}"));
        String absent = dice.oneOf("", " DEFAULT NULL", " DEFAULT UNSET", " DEFAULT UNSET");
        return Cql.of(
                "INSERT INTO ",
                table.name(),
                " JSON ",
                terms.exactly(Samples.text(json)),
                absent,
                using(table.hasExpiringInserts()));
    }

    Cql update() {
        List<Column> columns = dice.some(terms.slips() ? table.columns() : table.outsideKey(), 1, 3);
        List<Cql> assignments = new ArrayList<>();
        for (Column column : columns) {
            boolean unset = !assignments.isEmpty() && dice.percent(5);
            assignments.add(unset ? Cql.of(column.name(), " = ", Terms.unset()).onlyWithMarkers() : assign(column));
        }
        if (columns.getFirst().isUnfrozen() && dice.percent(15)) {
            assignments.add(assign(columns.getFirst()));
        }
        return Cql.of("UPDATE ", table.name(), using(true), " SET ", Cql.commas(assignments), rowsOf(columns));
    }

    Cql delete() {
        Cql from = Cql.of(" FROM ", table.name(), clauses(List.of(timestamp)));
        if (dice.percent(50)) {
            List<Column> columns = dice.some(terms.slips() ? table.columns() : table.outsideKey(), 1, 2);
            return Cql.of(
                    "DELETE ", Cql.commas(columns.stream().map(this::deleted).toList()), from, rowsOf(columns));
        }
        var relations = new Relations(dice, terms, table, 0);
        List<Cql> where = new ArrayList<>(relations.fixing(table.partitionKey(), PERCENT_IN));
        if (table.hasRangeDeletions()) {
            where.addAll(relations.rows(PERCENT_IN));
        } else if (dice.percent(80) && !terms.slips()) {
            where.addAll(relations.fixing(table.clustering(), PERCENT_IN));
        }
        return Cql.of("DELETE", from, Relations.where(where));
    }

    private List<Column> inserted() {
        List<Column> statics = table.having(Role.STATIC);
        boolean onlyStatics = !statics.isEmpty() && dice.percent(10);
        List<Column> columns = new ArrayList<>(onlyStatics ? table.partitionKey() : table.primaryKey());
        columns.addAll(onlyStatics ? dice.some(statics, 1, 2) : dice.some(table.outsideKey(), 0, 8));
        if (terms.slips()) {
            columns.set(dice.below(columns.size()), dice.pick(table.columns()));
        }
        return dice.percent(20) ? dice.shuffled(columns) : columns;
    }

    private Value value(Column column) {
        return !column.isKey() && dice.percent(8) ? Value.NULL : terms.value(table, column);
    }

    private Cql rowsOf(List<Column> changed) {
        boolean onlyStatics = changed.stream().allMatch(column -> column.role() == Role.STATIC) && !terms.slips();
        List<Column> key = onlyStatics ? table.partitionKey() : table.primaryKey();
        boolean many = onlyStatics || changed.stream().allMatch(CassandraFaults::canBeChangedWithManyRows);
        return Relations.where(new Relations(dice, terms, table, CassandraFaults.fewestChoicesToChange(changed))
                .fixing(key, many ? PERCENT_IN : 0));
    }

    private Cql assign(Column column) {
        String name = column.name();
        Type type = column.type();
        if (!(column.isUnfrozen() ? dice.percent(75) : terms.slips())) {
            return Cql.of(name, " = ", terms.of(value(column)));
        }
        Supplier<Cql> added = () -> Cql.of(name, " = ", name, " + ", terms.any(type));
        Function<Type, Cql> removed = what -> Cql.of(name, " = ", name, " - ", terms.any(what));
        return switch (type) {
            case Type.ListOf(Type element) ->
                switch (dice.below(5)) {
                    case 0 -> Cql.of(name, " = ", terms.any(type), " + ", name);
                    case 1 -> removed.apply(type);
                    case 2 -> Cql.of(name, "[", terms.number(0, 1), "] = ", terms.anyOrNull(element));
                    default -> added.get();
                };
            case Type.MapOf(Type key, Type value) ->
                switch (dice.below(3)) {
                    case 0 -> removed.apply(new Type.SetOf(key));
                    case 1 -> Cql.of(name, "[", terms.any(key), "] = ", terms.anyOrNull(value));
                    default -> added.get();
                };
            case UserType user -> {
                UserType.Field field = dice.pick(user.fields());
                yield Cql.of(name, ".", field.name(), " = ", terms.anyOrNull(field.type()));
            }
            default -> dice.percent(60) ? added.get() : removed.apply(type);
        };
    }

    private Cql deleted(Column column) {
        String name = column.name();
        if (!(column.isUnfrozen() ? dice.percent(70) : terms.slips())) {
            return Cql.text(name);
        }
        return switch (column.type()) {
            case Type.SetOf(Type element) -> Cql.of(name, "[", terms.any(element), "]");
            case Type.MapOf(Type key, Type _) -> Cql.of(name, "[", terms.any(key), "]");
            case UserType user -> Cql.of(name, ".", dice.pick(user.fields()).name());
            default -> Cql.of(name, "[", terms.number(0, 1), "]");
        };
    }

    private Cql using(boolean mayExpire) {
        Cql seconds = mayExpire && dice.percent(75)
                ? terms.number(0, dice.oneOf(3, 30))
                : terms.number(1000, dice.oneOf(1001, 500_000_000));
        Cql ttl = dice.percent(20) ? Cql.of("TTL ", seconds) : Cql.NOTHING;
        return clauses(dice.shuffled(List.of(timestamp, ttl)));
    }

    static Cql clauses(List<Cql> clauses) {
        Cql all = Cql.join(" AND ", clauses);
        UnaryOperator<String> introduced = text -> text.isEmpty() ? "" : " USING " + text;
        return new Cql(introduced.apply(all.literal()), introduced.apply(all.marked()), all.values());
    }
}
