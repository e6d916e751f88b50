package dev.ringfort.cql.system;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Murmur3;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.cql.definition.KeyspaceOptions;
import dev.ringfort.cql.definition.TableColumns;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Target;
import dev.ringfort.cql.syntax.Definition;
import dev.ringfort.cql.syntax.Parsed;
import dev.ringfort.cql.tracing.Traces;
import dev.ringfort.storage.store.IndexProgress;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's system tables, as {@code tables.cql} defines them. Safe on any thread. */
public final class SystemTables {
    private static final String VIRTUAL = "system_virtual_schema";

    private final Cluster cluster;
    private final NodeRows nodes;
    private final List<Table> definitions = readDefinitions();

    private SystemTables(Cluster cluster, NodeRows nodes) {
        this.cluster = cluster;
        this.nodes = nodes;
    }

    /** The tables by keyspace and name. */
    public static SortedMap<String, SortedMap<String, Target>> of(
            Cluster cluster, Clock clock, Traces traces, int nativePort, String version) {
        var system = new SystemTables(cluster, new NodeRows(cluster, nativePort, version, clock.seconds()));
        SortedMap<String, SortedMap<String, Target>> targets = new TreeMap<>();
        for (Table table : system.definitions) {
            var layout = new Layout(table);
            targets.computeIfAbsent(table.keyspace(), _ -> new TreeMap<>())
                    .put(table.name(), new Target(layout, system.source(layout, traces)));
        }
        return targets;
    }

    private static List<Table> readDefinitions() {
        try (InputStream in = requireNonNull(SystemTables.class.getResourceAsStream("tables.cql"))) {
            return Stream.of(new String(in.readAllBytes(), StandardCharsets.UTF_8)
                            .strip()
                            .split(";", 0))
                    .map(SystemTables::define)
                    .toList();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    private static Table define(String cql) {
        var create = (Definition.CreateTable) Parsed.of(cql).statement();
        String keyspace = requireNonNull(create.name().keyspace());
        var id = new TableId(
                Murmur3.hash(Bytes.utf8(keyspace + "." + create.name().table())));
        return new Table(
                id,
                keyspace,
                create.name().table(),
                TableColumns.of(create, Keyspace.empty(keyspace, new Replication.Simple(1))),
                List.of(),
                TableOptions.DEFAULTS);
    }

    /** Traces are gathered from every node. For any other table this node answers alone. */
    private Target.SystemSource source(Layout layout, Traces traces) {
        if (layout.table().keyspace().equals(TraceRows.KEYSPACE)) {
            var rows = new TraceRows(cluster, traces);
            cluster.publish(layout.table().id(), query -> rows.page(layout, query));
            return (query, coordinator) -> coordinator.gather(query);
        }
        Supplier<Chunk> contents = contents(layout);
        return (query, _) -> completedFuture(query.answerFrom(contents.get()));
    }

    private Supplier<Chunk> contents(Layout layout) {
        boolean virtual = layout.table().keyspace().equals(VIRTUAL);
        return switch (layout.table().name()) {
            case "local" -> () -> build(layout, nodes::local);
            case "peers", "peers_v2" -> () -> build(layout, nodes::peers);
            case "keyspaces" -> fromSchema(layout, (schema, rows) -> keyspaces(schema, virtual, rows));
            case "tables" ->
                fromSchema(
                        layout,
                        (schema, rows) -> tables(schema, virtual)
                                .filter(table -> !table.isView())
                                .forEach(table -> rows.add(SchemaRows.table(table))));
            case "columns" ->
                fromSchema(
                        layout,
                        (schema, rows) -> tables(schema, virtual).forEach(table -> SchemaRows.columns(table, rows)));
            case "types" -> fromSchema(layout, SystemTables::types);
            case "indexes" ->
                fromSchema(layout, (schema, rows) -> schema.tables().forEach(table -> SchemaRows.indexes(table, rows)));
            case "views" -> fromSchema(layout, SystemTables::views);
            case "built_views" -> fromSchema(layout, SystemTables::builtViews);
            case "view_build_status" -> () -> build(layout, this::viewBuilds);
            case "IndexInfo" -> () -> build(layout, this::builtIndexes);
            case "roles" -> () -> build(layout, new RoleRows(cluster)::roles);
            case "role_members" -> () -> build(layout, new RoleRows(cluster)::members);
            case "role_permissions" -> () -> build(layout, new RoleRows(cluster)::permissions);
            case "size_estimates" -> () -> build(layout, new EstimateRows(cluster)::primary);
            case "table_estimates" -> () -> build(layout, new EstimateRows(cluster)::all);
            case "dropped_columns" ->
                fromSchema(
                        layout,
                        (schema, rows) -> schema.tables().forEach(table -> SchemaRows.droppedColumns(table, rows)));
            default -> () -> Chunk.EMPTY; // It lists something that cannot be created.
        };
    }

    private Stream<Table> own(boolean virtual) {
        return definitions.stream().filter(table -> table.keyspace().equals(VIRTUAL) == virtual);
    }

    private Stream<Table> tables(Schema schema, boolean virtual) {
        return virtual ? own(true) : Stream.concat(own(false), schema.tables().stream());
    }

    private void keyspaces(Schema schema, boolean virtual, Rows rows) {
        own(virtual)
                .map(Table::keyspace)
                .distinct()
                .forEach(name -> rows.add(SchemaRows.keyspace(name, true, KeyspaceOptions.LOCAL)));
        if (!virtual) {
            for (Keyspace keyspace : schema.keyspaces().values()) {
                rows.add(SchemaRows.keyspace(
                        keyspace.name(), keyspace.durableWrites(), KeyspaceOptions.shown(keyspace.replication())));
            }
        }
    }

    /** As in Cassandra, the column {@code table_name} holds the keyspace. */
    private void builtIndexes(Rows rows) {
        Set<TableId> built = cluster.indexProgress().stream()
                .filter(IndexProgress::isComplete)
                .map(IndexProgress::index)
                .collect(Collectors.toSet());
        for (Table table : cluster.metadata().schema().tables()) {
            table.indexes().stream()
                    .filter(index -> built.contains(index.id()))
                    .forEach(index -> rows.add(new Rows.Fields()
                            .text("table_name", table.keyspace())
                            .text("index_name", index.name())));
        }
    }

    private static void views(Schema schema, Rows rows) {
        for (Keyspace keyspace : schema.keyspaces().values()) {
            for (Table base : keyspace.tables().values()) {
                keyspace.viewsOf(base.name()).forEach(view -> rows.add(SchemaRows.view(view, base)));
            }
        }
    }

    private static void builtViews(Schema schema, Rows rows) {
        schema.tables().stream()
                .filter(table -> table.isView() && !table.isUnbuilt())
                .forEach(view -> rows.add(naming(view).bytes("status_replicated", Numbers.of(1, 1))));
    }

    /** The members build a view together, so all have the same status. */
    private void viewBuilds(Rows rows) {
        Metadata metadata = cluster.metadata();
        for (Table view :
                metadata.schema().tables().stream().filter(Table::isView).toList()) {
            metadata.members()
                    .keySet()
                    .forEach(member -> rows.add(naming(view)
                            .uuid("host_id", member.value())
                            .text("status", view.isUnbuilt() ? "STARTED" : "SUCCESS")));
        }
    }

    private static Rows.Fields naming(Table view) {
        return new Rows.Fields().text("keyspace_name", view.keyspace()).text("view_name", view.name());
    }

    private static void types(Schema schema, Rows rows) {
        for (Keyspace keyspace : schema.keyspaces().values()) {
            keyspace.types().values().forEach(type -> rows.add(SchemaRows.type(type)));
        }
    }

    /** Contents that are made again only when the schema has changed, since every driver reads them after each change. */
    private Supplier<Chunk> fromSchema(Layout layout, BiConsumer<Schema, Rows> fill) {
        record Made(Schema schema, Chunk contents) {}
        var last = new AtomicReference<@Nullable Made>();
        return () -> {
            Schema schema = cluster.metadata().schema();
            Made made = last.get();
            if (made == null || !made.schema().equals(schema)) {
                made = new Made(schema, build(layout, rows -> fill.accept(schema, rows)));
                last.set(made);
            }
            return made.contents();
        };
    }

    private static Chunk build(Layout layout, Consumer<Rows> fill) {
        var rows = new Rows(layout);
        fill.accept(rows);
        return rows.toChunk();
    }
}
