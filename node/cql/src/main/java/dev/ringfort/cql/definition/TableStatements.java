package dev.ringfort.cql.definition;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.SchemaChange;
import dev.ringfort.cql.api.SchemaChange.Change;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.syntax.Definition;
import dev.ringfort.cql.syntax.Statement;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/** CREATE, ALTER, DROP and TRUNCATE, for one table. */
record TableStatements(String keyspaceName, String name) {
    private static final String ID = "id";

    static TableStatements of(Statement.TableName name, Compilation compilation) {
        return new TableStatements(compilation.keyspaceOf(name), name.table());
    }

    Plan create(Definition.CreateTable create) {
        Catalog.requireModifiable(keyspaceName);
        SchemaNames.requireTableName(name);
        TableOptions options = TableOption.create(withoutId(create.properties()));
        return new DefinitionPlan(result(Change.CREATED), (metadata, occasion) -> {
            Schema schema = metadata.schema();
            Keyspace keyspace = schema.keyspace(keyspaceName).orElseThrow(() -> Catalog.noKeyspace(keyspaceName));
            Table existing = keyspace.tables().get(name);
            if (existing != null) {
                // With this id, it is the work of an earlier attempt of this very request.
                if (create.ifNotExists() || existing.id().equals(occasion.unusedId())) {
                    return schema;
                }
                throw new CqlException.AlreadyExists(keyspaceName, name);
            }
            var table = new Table(
                    occasion.unusedId(), keyspaceName, name, TableColumns.of(create, keyspace), List.of(), options);
            UserTypes.requireBounded(table);
            requireLastingCounters(table);
            return schema.with(keyspace.with(withGivenId(table, create.properties(), schema)));
        });
    }

    static Definition.Properties withoutId(Definition.Properties given) {
        SortedMap<String, String> values = new TreeMap<>(given.values());
        values.remove(ID);
        return new Definition.Properties(values, given.maps());
    }

    static Table withGivenId(Table table, Definition.Properties given, Schema schema) {
        Optional<UUID> uuid = Optional.ofNullable(given.values().get(ID)).map(TableStatements::uuid);
        uuid.ifPresent(chosen -> requireUnused(chosen, schema));
        return uuid.map(table::withUuid).orElse(table);
    }

    Plan alter(Definition.AlterTable alter) {
        if (alter.change() instanceof Definition.Properties given
                && given.values().containsKey(ID)) {
            throw new CqlException.Config("A table's id cannot be changed.");
        }
        return new DefinitionPlan(
                result(Change.UPDATED), Edit.within(keyspaceName, alter.ifExists(), (keyspace, occasion) -> {
                    if (alter.ifExists() && keyspace.table(name).isEmpty()) {
                        return keyspace;
                    }
                    Table table = table(keyspace);
                    Table changed = switch (alter.change()) {
                        case Definition.Properties given ->
                            requireLastingCounters(table.withOptions(TableOption.change(table.options(), given)));
                        case Definition.AddColumns add -> new ColumnChanges(table).add(add, keyspace);
                        case Definition.DropColumns drop -> new ColumnChanges(table).drop(drop, occasion.timestamp());
                        case Definition.Renames renames -> new ColumnChanges(table).rename(renames);
                    };
                    if (changed.columns().size() < table.columns().size()) {
                        ViewStatements.requireNone(table, keyspace, "lose a column");
                    }
                    return ViewStatements.following(changed, keyspace);
                }));
    }

    Plan drop(boolean ifExists) {
        return new DefinitionPlan(result(Change.DROPPED), Edit.within(keyspaceName, ifExists, (keyspace, _) -> {
            if (!ifExists || keyspace.table(name).isPresent()) {
                ViewStatements.requireNone(table(keyspace), keyspace, "be dropped");
            }
            return keyspace.without(name);
        }));
    }

    /** Data is kept under the table's id, so nothing that was written before can reach the new incarnation. */
    Plan truncate() {
        return new DefinitionPlan(
                Result.DONE,
                Edit.within(
                        keyspaceName,
                        false,
                        (keyspace, occasion) -> keyspace.truncating(table(keyspace), occasion.unusedId())));
    }

    private Table table(Keyspace keyspace) {
        return Catalog.requireNoView(keyspace.table(name).orElseThrow(() -> Catalog.noTable(keyspaceName, name)));
    }

    @CanIgnoreReturnValue
    private static Table requireLastingCounters(Table table) {
        if (table.hasCounters() && table.options().defaultTtl() > 0) {
            throw new CqlException.Invalid(
                    "Counters cannot expire, so their table cannot have a default_time_to_live.");
        }
        return table;
    }

    private static UUID uuid(String given) {
        return UUID.fromString(OptionValues.matching(
                "A table's id", given, "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}", "a uuid"));
    }

    private static void requireUnused(UUID uuid, Schema schema) {
        for (Table other : schema.tables()) {
            if (other.uuid().equals(uuid)) {
                throw new CqlException.Config(
                        "The table %s already has the id %s.".formatted(other.qualifiedName(), uuid));
            }
        }
    }

    private Result result(Change change) {
        return new Result.SchemaChanged(new SchemaChange(change, SchemaChange.Target.TABLE, keyspaceName, name));
    }
}
