package dev.ringfort.cql.system;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.DroppedColumn;
import dev.ringfort.core.schema.Index;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.View;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.definition.TableMapOption;
import dev.ringfort.cql.definition.TableOption;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The rows that describe keyspaces, tables and columns, in {@code system_schema} and {@code system_virtual_schema}. */
final class SchemaRows {
    private SchemaRows() {}

    static Rows.Fields keyspace(String name, boolean durableWrites, Map<String, String> replication) {
        return new Rows.Fields()
                .text("keyspace_name", name)
                .bytes("durable_writes", Numbers.of(durableWrites ? 1 : 0, 1))
                .map("replication", replication);
    }

    static Rows.Fields table(Table table) {
        Bytes zero = Numbers.ofLong(0);
        Rows.Fields fields = naming(table)
                .uuid("id", table.uuid())
                .set("flags", table.hasCounters() ? List.of("compound", "counter") : List.of("compound"))
                .bytes("dclocal_read_repair_chance", zero)
                .bytes("read_repair_chance", zero);
        for (TableOption option : TableOption.values()) {
            if (option.isCassandras()) {
                fields.bytes(option.cql(), option.shown(table.options()));
            }
        }
        for (TableMapOption option : TableMapOption.values()) {
            fields.map(option.cql(), option.shown(table.options()));
        }
        return fields;
    }

    static Rows.Fields view(Table view, Table base) {
        View definition = requireNonNull(view.view());
        return table(view)
                .text("view_name", view.name())
                .uuid("base_table_id", base.uuid())
                .text("base_table_name", base.name())
                .bytes("include_all_columns", Numbers.of(definition.selectsAll() ? 1 : 0, 1))
                .text("where_clause", definition.whereClause(base));
    }

    static Rows.Fields type(Type.UserDefined type) {
        return new Rows.Fields()
                .text("keyspace_name", type.keyspace())
                .text("type_name", type.name())
                .list(
                        "field_names",
                        type.fields().stream().map(Type.Field::name).toList())
                .list("field_types", type.parts().stream().map(Type::cql).toList());
    }

    static void columns(Table table, Rows rows) {
        for (Column.Kind kind : Column.Kind.values()) {
            List<Column> columns = table.columns(kind);
            for (int i = 0; i < columns.size(); i++) {
                Column column = columns.get(i);
                rows.add(column(table, column)
                        .text("column_name_bytes", column.name())
                        .integer("position", column.isPrimaryKey() ? i : -1)
                        .text(
                                "clustering_order",
                                kind != Column.Kind.CLUSTERING ? "none" : column.descending() ? "desc" : "asc"));
            }
        }
    }

    static void indexes(Table table, Rows rows) {
        for (Index index : table.indexes()) {
            Map<String, String> options = new HashMap<>(index.options());
            options.put("target", index.target(table));
            Optional.ofNullable(index.className()).ifPresent(name -> options.put("class_name", name));
            rows.add(naming(table)
                    .text("index_name", index.name())
                    .text("kind", index.isPlain() ? "COMPOSITES" : "CUSTOM")
                    .map("options", options));
        }
    }

    static void droppedColumns(Table table, Rows rows) {
        for (DroppedColumn dropped : table.dropped()) {
            rows.add(column(table, dropped.column()).bigint("dropped_time", dropped.droppedAt() / 1000));
        }
    }

    private static Rows.Fields column(Table table, Column column) {
        return naming(table)
                .text("column_name", column.name())
                .text("kind", column.kind().name().toLowerCase(Locale.ROOT))
                .text("type", column.type().cql());
    }

    private static Rows.Fields naming(Table table) {
        return new Rows.Fields().text("keyspace_name", table.keyspace()).text("table_name", table.name());
    }
}
