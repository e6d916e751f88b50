package dev.ringfort.cql.definition;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.SchemaChange;
import dev.ringfort.cql.api.SchemaChange.Change;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.plan.Context;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.syntax.Definition;
import dev.ringfort.cql.syntax.Unsupported;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/**
 * A compiled CREATE or DROP.
 *
 * @param edit gives the next schema, which is the same one if there is nothing to do; it gets an unused table id
 */
public record DefinitionPlan(SchemaChange change, BiFunction<Metadata, TableId, Schema> edit) implements Plan {
    private static final Pattern PLAIN_NAME = Pattern.compile("\\w+");

    public static Plan compile(Definition statement, Compilation compilation) {
        return switch (statement) {
            case Definition.CreateKeyspace create -> createKeyspace(create);
            case Definition.DropKeyspace drop -> dropKeyspace(drop);
            case Definition.CreateTable create -> createTable(create, compilation.keyspaceOf(create.name()));
            case Definition.DropTable drop -> dropTable(drop, compilation.keyspaceOf(drop.name()));
        };
    }

    /** Throws a {@link CqlException} unless a new keyspace may have this name. */
    public static void requireKeyspaceName(String name) {
        if (!isPlainName(name, Limits.KEYSPACE_NAME_LENGTH)) {
            throw new CqlException.Invalid(badName("keyspace", name, Limits.KEYSPACE_NAME_LENGTH));
        }
        if (Catalog.isReserved(name)) {
            throw new CqlException.Invalid(
                    "The keyspace name " + name + " is reserved for the database. Choose another.");
        }
    }

    private static Plan createKeyspace(Definition.CreateKeyspace create) {
        String name = create.name();
        requireKeyspaceName(name);
        KeyspaceOptions options = KeyspaceOptions.of(create.properties());
        return new DefinitionPlan(
                new SchemaChange(Change.CREATED, SchemaChange.Target.KEYSPACE, name, null), (metadata, _) -> {
                    Schema schema = metadata.schema();
                    if (schema.keyspace(name).isEmpty()) {
                        return schema.with(Keyspace.empty(name, options.replication(metadata.datacenters()))
                                .withDurableWrites(options.durableWrites()));
                    }
                    if (create.ifNotExists()) {
                        return schema;
                    }
                    throw new CqlException.AlreadyExists(name, "");
                });
    }

    private static Plan dropKeyspace(Definition.DropKeyspace drop) {
        String name = drop.name();
        Catalog.requireModifiable(name);
        return new DefinitionPlan(
                new SchemaChange(Change.DROPPED, SchemaChange.Target.KEYSPACE, name, null), (metadata, _) -> {
                    Schema schema = metadata.schema();
                    if (drop.ifExists() && schema.keyspace(name).isEmpty()) {
                        return schema;
                    }
                    String resource = keyspace(schema, name).managedBy();
                    if (resource != null) {
                        throw new CqlException.Invalid(
                                "Keyspace %s is managed by the Kubernetes resource %s. Delete that resource first; with deletionPolicy Delete, that drops the keyspace."
                                        .formatted(name, resource));
                    }
                    return schema.without(name);
                });
    }

    private static Plan createTable(Definition.CreateTable create, String keyspaceName) {
        String name = create.name().table();
        Catalog.requireModifiable(keyspaceName);
        if (!isPlainName(name, Limits.TABLE_NAME_LENGTH)) {
            throw new CqlException.Config(badName("table", name, Limits.TABLE_NAME_LENGTH));
        }
        List<Column> columns = TableColumns.of(create);
        columns.forEach(DefinitionPlan::requireSupported);
        TableOptions options = TableOption.validate(create.properties());
        return new DefinitionPlan(
                new SchemaChange(Change.CREATED, SchemaChange.Target.TABLE, keyspaceName, name), (metadata, id) -> {
                    Schema schema = metadata.schema();
                    Keyspace keyspace = keyspace(schema, keyspaceName);
                    Optional<Table> existing = keyspace.table(name);
                    if (existing.isEmpty()) {
                        return schema.with(
                                keyspace.with(new Table(id, keyspaceName, name, columns, List.of(), options)));
                    }
                    // With this id, it is the work of an earlier attempt of this very request.
                    if (create.ifNotExists() || existing.get().id().equals(id)) {
                        return schema;
                    }
                    throw new CqlException.AlreadyExists(keyspaceName, name);
                });
    }

    private static Plan dropTable(Definition.DropTable drop, String keyspaceName) {
        String name = drop.name().table();
        Catalog.requireModifiable(keyspaceName);
        return new DefinitionPlan(
                new SchemaChange(Change.DROPPED, SchemaChange.Target.TABLE, keyspaceName, name), (metadata, _) -> {
                    Schema schema = metadata.schema();
                    if (schema.keyspace(keyspaceName)
                            .flatMap(keyspace -> keyspace.table(name))
                            .isPresent()) {
                        return schema.with(keyspace(schema, keyspaceName).without(name));
                    }
                    if (drop.ifExists()) {
                        return schema;
                    }
                    throw Catalog.noTable(keyspaceName, name);
                });
    }

    private static Keyspace keyspace(Schema schema, String name) {
        return schema.keyspace(name).orElseThrow(() -> Catalog.noKeyspace(name));
    }

    private static void requireSupported(Column column) {
        if (!(column.type() instanceof Scalar) || column.type() == Scalar.COUNTER) {
            String feature = column.type() == Scalar.COUNTER ? "counters" : "collections";
            throw Unsupported.feature(
                    feature + " (" + column.name() + " " + column.type().cql() + ")");
        }
    }

    private static boolean isPlainName(String name, int longest) {
        return name.length() <= longest && PLAIN_NAME.matcher(name).matches();
    }

    private static String badName(String what, String name, int longest) {
        return "\"%s\" cannot name a %s: use up to %d letters, digits and underscores.".formatted(name, what, longest);
    }

    @Override
    public CompletableFuture<Result> run(Execution execution) {
        Context context = execution.context();
        var id = new TableId(context.random().nextLong());
        var result = new CompletableFuture<Result>();
        Futures.then(
                context.cluster().changeSchema(metadata -> edit.apply(metadata, id)),
                changed -> context.loop()
                        .execute(() -> result.complete(changed ? new Result.SchemaChanged(change) : Result.DONE)),
                thrown -> context.loop()
                        .execute(() -> result.completeExceptionally(translate(thrown, context.cluster()))));
        return result;
    }

    /** Without a quorum the outcome is unknown, which to a driver is a timeout. */
    private static Throwable translate(Throwable thrown, Cluster cluster) {
        if (!(thrown instanceof MetadataUnavailableException)) {
            return thrown;
        }
        var shortfall =
                new CqlException.Shortfall(Level.QUORUM, cluster.voters().size() / 2 + 1, 0);
        return new CqlException.WriteTimeout(
                String.valueOf(thrown.getMessage()), shortfall, CqlException.WriteType.SIMPLE);
    }
}
