package dev.ringfort.e2e.differential.history;

import static java.util.stream.Collectors.joining;

import dev.ringfort.e2e.differential.history.Column.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The types and tables of one history, and the statements that make and change them. For one thread. */
final class Schema {
    private static final int MOST_DEPTH = 2;

    private final Dice dice;
    private final List<UserType> userTypes = new ArrayList<>();
    private final List<Table> tables = new ArrayList<>();
    private int namesGiven;

    Schema(Dice dice) {
        this.dice = dice;
    }

    Table anyTable() {
        return dice.pick(tables);
    }

    /** Whether some column's type, or a part of one, is of the kind. */
    boolean anyType(Predicate<Type> kind) {
        return tables.stream()
                .flatMap(table -> table.columns().stream())
                .anyMatch(column -> column.type().contains(kind));
    }

    List<String> create() {
        List<String> statements = new ArrayList<>(dice.repeat(0, 2, this::createType));
        statements.addAll(dice.repeat(1, dice.percent(25) ? 2 : 1, this::createTable));
        return statements;
    }

    /** @param timestamp later than every write so far, and earlier than every write to come */
    String alter(long timestamp) {
        Table table = anyTable();
        String alter = "ALTER TABLE " + table.name();
        return switch (dice.below(8)) {
            case 0, 1, 2 -> {
                if (table.outsideKey().size() < 2) {
                    yield alter + add(table);
                }
                Column column = dice.pick(table.outsideKey());
                // Both servers refuse to drop a user type that is not frozen.
                if (!(column.isUnfrozen() && column.type() instanceof UserType)) {
                    table.columns().remove(column);
                    table.dropped().add(column);
                }
                yield alter + " DROP " + column.name() + " USING TIMESTAMP " + timestamp;
            }
            case 3 -> alter + rename(table);
            case 4 -> dice.percent(50) ? "TRUNCATE " + table.name() : alter + " WITH " + defaultTtl(table);
            case 5 -> userTypes.isEmpty() ? alter + add(table) : alterType(dice.pick(userTypes));
            default -> alter + add(table);
        };
    }

    private String createType() {
        var type = new UserType("u" + userTypes.size(), dice.repeat(1, 3, this::field));
        userTypes.add(type);
        return type.fields().stream()
                .map(field -> field.name() + " " + field.type().frozen())
                .collect(joining(", ", "CREATE TYPE " + type.cql() + " (", ")"));
    }

    private String alterType(UserType type) {
        boolean inPartitionKey = tables.stream()
                .flatMap(table -> table.partitionKey().stream())
                .anyMatch(column -> column.type().contains(type::equals));
        if (inPartitionKey || dice.percent(30)) {
            UserType.Field field = dice.pick(type.fields());
            String name = name("f");
            type.rename(field, name);
            return "ALTER TYPE " + type.cql() + " RENAME " + field.name() + " TO " + name;
        }
        var field = new UserType.Field(name("f"), orderedType(0));
        type.add(field);
        return "ALTER TYPE " + type.cql() + " ADD " + field.name() + " "
                + field.type().frozen();
    }

    private String createTable() {
        List<Column> columns = new ArrayList<>(dice.repeat(1, dice.oneOf(1, 2, 3), () -> key(Role.PARTITION)));
        List<Column> clustering = dice.repeat(dice.percent(40) ? 0 : 1, 3, () -> key(Role.CLUSTERING));
        columns.addAll(clustering);
        columns.addAll(dice.repeat(0, clustering.isEmpty() ? 0 : 2, () -> cell(Role.STATIC)));
        columns.addAll(dice.repeat(1, 6, () -> cell(Role.REGULAR)));
        List<Boolean> descending = clustering.stream()
                .map(column -> dice.percent(40) && CassandraFaults.canDescend(column.type()))
                .toList();
        var table = new Table(
                "t" + tables.size(),
                columns,
                descending,
                new ArrayList<>(),
                !clustering.isEmpty() && dice.percent(70),
                dice.percent(30));
        tables.add(table);
        return "CREATE TABLE %s (%s, PRIMARY KEY ((%s)%s))%s"
                .formatted(
                        table.name(),
                        columns.stream().map(Column::definition).collect(joining(", ")),
                        Table.names(table.partitionKey()),
                        clustering.isEmpty() ? "" : ", " + Table.names(clustering),
                        options(table));
    }

    private String options(Table table) {
        List<String> options = new ArrayList<>();
        if (table.descending().contains(true)) {
            options.add(IntStream.range(0, table.descending().size())
                    .mapToObj(i -> table.clustering().get(i).name()
                            + (table.descending().get(i) ? " DESC" : " ASC"))
                    .collect(joining(", ", "CLUSTERING ORDER BY (", ")")));
        }
        if (dice.percent(10)) {
            options.add(defaultTtl(table));
        }
        return options.isEmpty() ? "" : " WITH " + String.join(" AND ", options);
    }

    private String defaultTtl(Table table) {
        return "default_time_to_live = " + dice.oneOf(0, table.hasExpiringInserts() ? 20 : 5000, 1000);
    }

    /** A dropped column comes back, if there is one; its old values must not. */
    private String add(Table table) {
        Column column = table.dropped().isEmpty()
                ? cell(table.clustering().isEmpty() || dice.percent(70) ? Role.REGULAR : Role.STATIC)
                : table.dropped().removeLast();
        if (!CassandraFaults.canBeAddedAgain(column)) {
            column = new Column(name("v"), column.type(), column.role(), column.isUnfrozen());
        }
        table.columns().add(column);
        return " ADD " + column.definition();
    }

    private String rename(Table table) {
        Column old = dice.pick(table.primaryKey());
        var renamed = new Column(name("r"), old.type(), old.role(), false);
        table.columns().set(table.columns().indexOf(old), renamed);
        return " RENAME " + old.name() + " TO " + renamed.name();
    }

    private Column key(Role role) {
        return new Column(name(role == Role.PARTITION ? "p" : "c"), orderedType(dice.oneOf(0, 0, 1, 2)), role, false);
    }

    private Column cell(Role role) {
        Type type = type(dice.oneOf(0, 1, MOST_DEPTH));
        return new Column(name(role == Role.STATIC ? "s" : "v"), type, role, type.canBeUnfrozen() && dice.percent(75));
    }

    private UserType.Field field() {
        return new UserType.Field(name("f"), type(dice.oneOf(0, 0, 1)));
    }

    private String name(String initial) {
        namesGiven++;
        return dice.percent(10) ? '"' + initial.toUpperCase(Locale.ROOT) + namesGiven + '"' : initial + namesGiven;
    }

    private Type orderedType(int depth) {
        return Stream.generate(() -> type(depth))
                .filter(Type::isOrdered)
                .findFirst()
                .orElseThrow();
    }

    private Type type(int depth) {
        if (depth == 0) {
            return dice.percent(25) ? dice.oneOf(Scalar.INT, Scalar.TEXT) : dice.pick(Scalar.ALL);
        }
        Supplier<Type> part = () -> type(dice.below(depth));
        return switch (dice.below(10)) {
            case 0, 1 -> new Type.ListOf(part.get());
            case 2, 3 -> new Type.SetOf(orderedType(dice.below(depth)));
            case 4, 5 -> new Type.MapOf(orderedType(dice.below(depth)), part.get());
            case 6 -> new Type.TupleOf(dice.repeat(1, 3, part));
            case 7 ->
                new Type.VectorOf(
                        dice.percent(60)
                                ? Scalar.FLOAT
                                : dice.pick(Scalar.ALL.stream()
                                        .filter(CassandraFaults::canBeInVector)
                                        .toList()),
                        dice.between(1, 3));
            default -> userTypes.isEmpty() ? part.get() : dice.pick(userTypes);
        };
    }
}
