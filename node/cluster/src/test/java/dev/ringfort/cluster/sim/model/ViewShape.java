package dev.ringfort.cluster.sim.model;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.core.schema.View;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.SortKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The views that a table of a {@link Shape} can have, and what each must hold. It shares no code with the node's projection. */
public enum ViewShape {
    /** Every write moves a row, since no two have the same value. */
    BY_VALUE,
    /** Has the columns of its base's key alone. */
    BY_ROW;

    private static final Column VALUE =
            new Column(Cells.FIRST_USER_COLUMN, "value", Scalar.BLOB, Column.Kind.REGULAR, false);
    private static final Column KEY = new Column(VALUE.id() + 1, "key", Scalar.BLOB, Column.Kind.PARTITION_KEY, false);
    private static final Column ROW = new Column(VALUE.id() + 2, "row", Scalar.TINYINT, Column.Kind.CLUSTERING, false);

    /** A row of a base, or of either view, as a client sees it. */
    public record Fact(Bytes key, Bytes row, Bytes value) {}

    public static Table base(TableId id, String keyspace, String name, TableOptions options) {
        return new Table(id, keyspace, name, List.of(KEY, ROW, VALUE), List.of(), options);
    }

    public static ViewShape of(Table view) {
        return view.name().endsWith("value") ? BY_VALUE : BY_ROW;
    }

    /** Not built yet. */
    public Table define(TableId id, Table base) {
        List<Column> columns = this == BY_VALUE
                ? List.of(as(Column.Kind.PARTITION_KEY, VALUE), ROW, as(Column.Kind.CLUSTERING, KEY))
                : List.of(as(Column.Kind.PARTITION_KEY, ROW), as(Column.Kind.CLUSTERING, KEY), VALUE);
        return new Table(
                        id,
                        base.keyspace(),
                        base.name() + "_" + name().toLowerCase(Locale.ROOT),
                        columns,
                        List.of(),
                        base.options())
                .withView(new View(base.name(), true, List.of(), 0, false));
    }

    public Token tokenOf(Fact fact) {
        return Token.of(this == BY_VALUE ? fact.value() : fact.row());
    }

    /** The live rows of a base or a view. Nothing in them may expire. */
    public static Set<Fact> factsIn(Table table, Chunk data) {
        Set<Fact> facts = new HashSet<>();
        Cursor<Partition> partitions = data.partitions();
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            for (Entry entry : partition.entries().toList()) {
                if (entry instanceof Row row && row.cells().isLive(0)) {
                    Map<Integer, Bytes> values = new HashMap<>(Map.of(
                            table.partitionKey().getFirst().id(),
                            partition.key().bytes()));
                    var place = new Decoder(row.place().bytes());
                    table.clustering()
                            .forEach(column -> values.put(column.id(), SortKey.read(column.type(), false, place)));
                    values.computeIfAbsent(
                            VALUE.id(), id -> row.cells().find(id).value());
                    facts.add(new Fact(values.get(KEY.id()), values.get(ROW.id()), values.get(VALUE.id())));
                }
            }
        }
        return facts;
    }

    private static Column as(Column.Kind kind, Column column) {
        return new Column(column.id(), column.name(), column.type(), kind, false);
    }
}
