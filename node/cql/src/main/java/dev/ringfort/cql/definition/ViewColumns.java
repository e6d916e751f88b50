package dev.ringfort.cql.definition;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Table;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.syntax.Definition;
import dev.ringfort.cql.syntax.Statement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules for a view's columns and primary key. */
final class ViewColumns {
    private ViewColumns() {}

    static List<Column> of(Definition.CreateView create, Table base) {
        var layout = new Layout(base);
        Set<Column> selected = new LinkedHashSet<>(
                create.columns().isEmpty()
                        ? base.columns()
                        : create.columns().stream().map(layout::column).toList());
        for (Column column : selected) {
            if (column.kind() == Column.Kind.STATIC) {
                throw new CqlException.Invalid("A materialized view cannot have the static column " + column.name()
                        + ". Select the others by name.");
            }
        }
        List<Column> key = Stream.concat(create.key().partition().stream(), create.key().clustering().stream())
                .map(layout::column)
                .toList();
        checkKey(key, base);
        for (Column column : key) {
            if (!selected.remove(column)) {
                throw new CqlException.Invalid(
                        "The view's PRIMARY KEY names " + column.name() + " twice, or the view does not select it.");
            }
            if (create.where().stream().noneMatch(clause -> clause.columns().contains(column.name()))) {
                throw new CqlException.Invalid(
                        "%s is part of the view's PRIMARY KEY, so its WHERE clause must restrict it, as with %1$s IS NOT NULL."
                                .formatted(column.name()));
            }
        }
        return Stream.concat(placed(key, create), selected.stream()).toList();
    }

    /** The view after its base has gained or renamed columns. */
    static Table following(Table view, Table base) {
        Set<Integer> ids = view.columns().stream().map(Column::id).collect(Collectors.toSet());
        Stream<Column> gained = base.columns(Column.Kind.REGULAR).stream()
                .filter(column -> requireNonNull(view.view()).selectsAll() && !ids.contains(column.id()));
        Stream<Column> kept = view.columns().stream()
                .map(column -> column.withName(base.column(column.id()).name()));
        return view.withColumns(Stream.concat(kept, gained).toList(), List.of());
    }

    private static void checkKey(List<Column> key, Table base) {
        key.forEach(column -> TableColumns.requireKeyType(column.name(), column.type()));
        List<Column> missing = base.columns().stream()
                .filter(column -> column.isPrimaryKey() && !key.contains(column))
                .toList();
        if (!missing.isEmpty()) {
            throw new CqlException.Invalid("A view's PRIMARY KEY must have every column of its table's, and this lacks "
                    + Layout.names(missing) + ".");
        }
        List<Column> extra =
                key.stream().filter(column -> !column.isPrimaryKey()).distinct().toList();
        if (extra.size() > 1) {
            throw new CqlException.Invalid("A view's PRIMARY KEY can have one column beyond its table's, and this has "
                    + Layout.names(extra) + ".");
        }
    }

    /** Without CLUSTERING ORDER BY, a column keeps the order that it has in the base. */
    private static Stream<Column> placed(List<Column> key, Definition.CreateView create) {
        List<Statement.Ordering> order = create.clusteringOrder();
        if (!order.isEmpty()
                && !order.stream()
                        .map(Statement.Ordering::column)
                        .toList()
                        .equals(create.key().clustering())) {
            throw new CqlException.Invalid(
                    "A view's CLUSTERING ORDER BY must name all its clustering columns (%s), in that order."
                            .formatted(String.join(", ", create.key().clustering())));
        }
        int partition = create.key().partition().size();
        return IntStream.range(0, key.size()).mapToObj(i -> {
            Column column = key.get(i);
            boolean descending = i >= partition
                    && (order.isEmpty()
                            ? column.descending()
                            : order.get(i - partition).descending());
            return new Column(
                    column.id(),
                    column.name(),
                    column.type(),
                    i < partition ? Column.Kind.PARTITION_KEY : Column.Kind.CLUSTERING,
                    descending);
        });
    }
}
