package dev.ringfort.e2e.differential.history;

import static java.util.stream.Collectors.joining;

import dev.ringfort.e2e.differential.history.Column.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Statements that read one table. */
record Queries(Dice dice, Terms terms, Table table, boolean json) {
    private static final int PERCENT_IN = 20;

    /** @param ofPartitions whether the relations name the partitions, so that ORDER BY is allowed */
    private record Scope(List<Cql> relations, boolean ofPartitions, boolean filtered) {}

    Cql plain() {
        return select(columns(), scope(), Cql.NOTHING);
    }

    Cql filtered() {
        return select(columns(), filteredScope(), Cql.NOTHING);
    }

    Cql withFunctions() {
        var selectors = new Selectors(dice, terms, table, json);
        return select(
                Cql.commas(CassandraFaults.withOneSelectionOfElements(dice.repeat(1, 3, selectors::function))),
                scope(),
                Cql.NOTHING);
    }

    Cql distinct() {
        List<Column> statics = table.having(Role.STATIC);
        List<Column> columns = new ArrayList<>(table.partitionKey());
        columns.addAll(dice.some(terms.slips() ? table.columns() : statics, 0, 2));
        List<Cql> relations = new ArrayList<>(partitions().relations());
        List<Column> filterable = CassandraFaults.filterableInDistinct(columns);
        boolean filtered = !filterable.isEmpty() && dice.percent(25);
        if (filtered) {
            relations.add(relations().filter(dice.pick(filterable)));
        }
        return Cql.of(
                opening(),
                "DISTINCT ",
                Table.names(columns),
                " FROM ",
                table.name(),
                Relations.where(relations),
                limit("LIMIT", 30),
                filtered ? " ALLOW FILTERING" : "");
    }

    Cql aggregates() {
        var selectors = new Selectors(dice, terms, table, json);
        List<Cql> selected = CassandraFaults.withOneSelectionOfElements(dice.repeat(0, 3, selectors::aggregate));
        if (selected.isEmpty() || dice.percent(50)) {
            selected.addFirst(Cql.text(Table.names(dice.some(table.columns(), 1, 2))));
        }
        List<Column> key = table.primaryKey();
        List<Column> grouped = terms.slips()
                ? dice.some(table.columns(), 1, 2)
                : key.subList(0, dice.between(table.partitionKey().size(), key.size()));
        Cql groups = dice.percent(65) ? Cql.of(" GROUP BY ", Table.names(grouped)) : Cql.NOTHING;
        return select(Cql.commas(selected), dice.percent(20) ? filteredScope() : scope(), groups);
    }

    private Cql select(Cql selected, Scope scope, Cql groups) {
        boolean ordered = (scope.ofPartitions() && dice.percent(40)) || terms.slips();
        List<Cql> relations = CassandraFaults.withOneFormOfTupleBounds(
                CassandraFaults.withOneTokenBoundBesideKey(scope.relations(), table), table);
        boolean limited = groups.equals(Cql.NOTHING) || CassandraFaults.canLimitGroups(table);
        boolean complete = selected.literal().equals("*") || CassandraFaults.canSelectSomeColumns(table);
        return Cql.of(
                opening(),
                selected,
                complete ? "" : ", " + Table.names(table.outsideKey()),
                " FROM ",
                table.name(),
                Relations.where(dice.percent(15) ? dice.shuffled(relations) : relations),
                groups,
                ordered
                                && CassandraFaults.canOrder(scope.relations())
                                && (!json || CassandraFaults.canOrderJson(scope.relations()))
                        ? order()
                        : "",
                limit("PER PARTITION LIMIT", limited ? 20 : 0),
                limit("LIMIT", limited ? 30 : 0),
                scope.filtered() && !terms.slips() ? " ALLOW FILTERING" : "");
    }

    private Cql columns() {
        return Cql.text(dice.percent(55) ? "*" : Table.names(dice.some(table.columns(), 1, 4)));
    }

    private String opening() {
        return json ? "SELECT JSON " : "SELECT ";
    }

    private Scope partitions() {
        if (dice.percent(70)) {
            return new Scope(relations().fixing(table.partitionKey(), PERCENT_IN), true, false);
        }
        return new Scope(dice.percent(50) ? relations().tokens() : List.of(), false, false);
    }

    private Scope scope() {
        Scope partitions = partitions();
        if (!dice.percent(partitions.ofPartitions() ? 70 : 20)) {
            return partitions;
        }
        List<Cql> relations = new ArrayList<>(partitions.relations());
        relations.addAll(relations().rows(PERCENT_IN));
        return new Scope(relations, partitions.ofPartitions(), !partitions.ofPartitions());
    }

    private Scope filteredScope() {
        Scope scope = dice.percent(50) ? scope() : new Scope(List.of(), false, true);
        boolean keyIsFree = scope.relations().isEmpty() || dice.percent(15);
        List<Cql> relations = new ArrayList<>(scope.relations());
        List<Column> columns = keyIsFree ? table.columns() : table.outsideKey();
        relations.addAll(dice.repeat(1, dice.oneOf(1, 1, 3), () -> relations().filter(dice.pick(columns))));
        return new Scope(relations, scope.ofPartitions(), true);
    }

    private String order() {
        List<Column> clustering = table.clustering();
        if (clustering.isEmpty()) {
            return "";
        }
        boolean reversed = dice.percent(75);
        int first = dice.percent(10) ? dice.below(clustering.size()) : 0;
        return IntStream.rangeClosed(first, dice.between(first, clustering.size() - 1))
                .mapToObj(i -> clustering.get(i).name()
                        + (table.descending().get(i) ^ reversed ^ terms.slips() ? " DESC" : " ASC"))
                .collect(joining(", ", " ORDER BY ", ""));
    }

    private Cql limit(String words, int percent) {
        return dice.percent(percent) ? Cql.of(" ", words, " ", terms.number(1, dice.oneOf(2, 8))) : Cql.NOTHING;
    }

    private Relations relations() {
        return new Relations(dice, terms, table, 0);
    }
}
