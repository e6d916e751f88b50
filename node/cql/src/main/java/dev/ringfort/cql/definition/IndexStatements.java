package dev.ringfort.cql.definition;

import dev.ringfort.core.index.Folding;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Index;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Table;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.SchemaChange;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.syntax.Definition;
import dev.ringfort.cql.syntax.Statement;
import dev.ringfort.cql.syntax.Unsupported;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CREATE INDEX and DROP INDEX. */
final class IndexStatements {
    private static final Set<String> STORAGE_ATTACHED =
            Set.of("sai", "storageattachedindex", "org.apache.cassandra.index.sai.storageattachedindex");
    private static final String PLAIN = "legacy_local_table";
    private static final List<String> OPTIONS = List.of(Folding.ASCII, Folding.CASE_SENSITIVE, Folding.NORMALIZE);

    private IndexStatements() {}

    static Plan create(Definition.CreateIndex create, Compilation compilation) {
        String keyspaceName = compilation.keyspaceOf(create.table());
        String tableName = create.table().table();
        Optional.ofNullable(create.name()).ifPresent(SchemaNames::requireIndexName);
        String className = className(create);
        SortedMap<String, String> options = options(create.properties(), className);
        if (create.targets().size() != 1) {
            throw new CqlException.Invalid(
                    "An index has exactly one column. For several, create one for each: a query can use them together.");
        }
        Definition.IndexTarget target = create.targets().getFirst();
        return new DefinitionPlan(
                changed(keyspaceName, tableName), Edit.within(keyspaceName, false, (keyspace, occasion) -> {
                    Table table = Catalog.requireNoView(
                            keyspace.table(tableName).orElseThrow(() -> Catalog.noTable(keyspaceName, tableName)));
                    Column column = new Layout(table).column(target.column());
                    String name = create.name() != null ? create.name() : unusedName(keyspace, table, column);
                    var index = new Index(
                            occasion.unusedId(),
                            name,
                            column.id(),
                            IndexTargets.aspect(table, column, target.aspect()),
                            className,
                            options);
                    IndexTargets.requireFoldable(column, index);
                    return isNew(index, table, keyspace, create.ifNotExists())
                            ? keyspace.with(table.withIndexes(Stream.concat(table.indexes().stream(), Stream.of(index))
                                    .toList()))
                            : keyspace;
                }));
    }

    /** The permission was checked for the table that had the index then, so it drops from no other. */
    static Plan drop(Definition.DropIndex drop, Compilation compilation) {
        String keyspaceName = compilation.keyspaceOf(drop.name());
        String name = drop.name().table();
        String owner = compilation
                .tableWithIndex(drop.name())
                .map(Statement.TableName::table)
                .orElse(null);
        return new DefinitionPlan(
                changed(keyspaceName, owner), Edit.within(keyspaceName, drop.ifExists(), (keyspace, _) -> {
                    Optional<Table> found = keyspace.tableWithIndex(name)
                            .filter(table -> owner == null || table.name().equals(owner));
                    if (found.isEmpty() && drop.ifExists()) {
                        return keyspace;
                    }
                    Table table = found.orElseThrow(() -> Catalog.noIndex(keyspaceName, name));
                    return keyspace.with(table.withIndexes(table.indexes().stream()
                            .filter(index -> !index.name().equals(name))
                            .toList()));
                }));
    }

    private static boolean isNew(Index index, Table table, Keyspace keyspace, boolean ifNotExists) {
        // With this id, it is the work of an earlier attempt of this very request.
        if (table.indexes().stream().anyMatch(other -> other.id().equals(index.id()))) {
            return false;
        }
        Optional<String> obstacle = keyspace.tableWithIndex(index.name())
                .map(_ -> "Index %s.%s already exists.".formatted(keyspace.name(), index.name()))
                .or(() -> table.indexes().stream()
                        .filter(other -> other.column() == index.column()
                                && other.aspect() == index.aspect()
                                && (other.isPlain() == index.isPlain()
                                        || !Folding.of(other).equals(Folding.of(index))))
                        .findFirst()
                        .map(other -> "%s already has the index %s on %s."
                                .formatted(table.qualifiedName(), other.name(), other.target(table))));
        if (obstacle.isPresent() && !ifNotExists) {
            throw new CqlException.Invalid(obstacle.get());
        }
        return obstacle.isEmpty();
    }

    private static String unusedName(Keyspace keyspace, Table table, Column column) {
        String stem = (table.name() + "_" + column.name()).replaceAll("\\W", "");
        String first = stem.substring(0, Math.min(stem.length(), Limits.TABLE_NAME_LENGTH - 16)) + "_idx";
        String name = first;
        for (int number = 1; keyspace.tableWithIndex(name).isPresent(); number++) {
            name = first + "_" + number;
        }
        return name;
    }

    private static @Nullable String className(Definition.CreateIndex create) {
        String given = create.className();
        if (given == null && create.custom()) {
            throw new CqlException.Config("A CUSTOM index needs a class, as in USING 'sai'.");
        }
        if (given == null || given.equalsIgnoreCase(PLAIN)) {
            return null;
        }
        if (given.endsWith("SASIIndex")) {
            throw Unsupported.feature("SASI indexes");
        }
        if (!STORAGE_ATTACHED.contains(given.toLowerCase(Locale.ROOT))) {
            throw new CqlException.Config(
                    "'%s' is no kind of index here. Write USING 'sai', or leave USING out.".formatted(given));
        }
        return given;
    }

    private static SortedMap<String, String> options(Definition.Properties given, @Nullable String className) {
        if (!given.values().isEmpty()
                || !Set.of("options").containsAll(given.maps().keySet())) {
            throw new CqlException.Syntax("After WITH, an index takes only OPTIONS = {...}.");
        }
        SortedMap<String, String> options = given.maps().getOrDefault("options", Collections.emptySortedMap());
        if (className == null && !options.isEmpty()) {
            throw new CqlException.Invalid("Only an index USING 'sai' takes options.");
        }
        options.forEach((name, value) -> {
            if (!OPTIONS.contains(name)) {
                throw new CqlException.Config(
                        "An index has no option '%s'. Its options are %s.".formatted(name, String.join(", ", OPTIONS)));
            }
            if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
                throw new CqlException.Invalid(
                        "The option %s must be 'true' or 'false', not '%s'.".formatted(name, value));
            }
        });
        return options;
    }

    private static Result changed(String keyspace, @Nullable String table) {
        return new Result.SchemaChanged(new SchemaChange(
                SchemaChange.Change.UPDATED,
                table == null ? SchemaChange.Target.KEYSPACE : SchemaChange.Target.TABLE,
                keyspace,
                table));
    }
}
