package dev.ringfort.cql.definition;

import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.core.schema.View;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.SchemaChange;
import dev.ringfort.cql.api.SchemaChange.Change;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.syntax.Definition;
import dev.ringfort.cql.syntax.Statement;
import dev.ringfort.cql.where.ViewClauses;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;

/** CREATE, ALTER and DROP MATERIALIZED VIEW, for one view. */
final class ViewStatements {
    private final Compilation compilation;
    private final String keyspaceName;
    private final String name;

    /** The table for which permissions are checked, if the view exists. No view of another is changed. */
    private final Optional<String> base;

    ViewStatements(Statement.TableName name, Compilation compilation) {
        this.compilation = compilation;
        this.keyspaceName = compilation.keyspaceOf(name);
        this.name = name.table();
        this.base = compilation.baseOf(name).map(Statement.TableName::table);
    }

    Plan create(Definition.CreateView create) {
        Catalog.requireModifiable(keyspaceName);
        SchemaNames.requireTableName(name);
        if (!Objects.requireNonNullElse(create.base().keyspace(), keyspaceName).equals(keyspaceName)) {
            throw new CqlException.Invalid("A materialized view must be in the keyspace of its table.");
        }
        Layout layout = compilation
                .target(new Statement.TableName(keyspaceName, create.base().table()))
                .layout();
        var where = new ViewClauses(create.where(), new Expressions(compilation, layout));
        if (!compilation.isDeterministic()) {
            throw new CqlException.Invalid(
                    "A materialized view cannot be restricted by a function whose value changes, such as now().");
        }
        TableOptions options = requireLasting(TableOption.create(TableStatements.withoutId(create.properties())));
        return execution -> {
            var view = new View(layout.table().name(), create.columns().isEmpty(), where.evaluate(execution), 0, false);
            Edit edit = Edit.within(keyspaceName, false, (keyspace, occasion) -> {
                if (!isNew(keyspace, create.ifNotExists(), occasion)) {
                    return keyspace;
                }
                List<Column> columns = ViewColumns.of(create, base(layout.table(), keyspace));
                var table =
                        new Table(occasion.unusedId(), keyspaceName, name, columns, List.of(), options).withView(view);
                return keyspace.with(TableStatements.withGivenId(
                        table,
                        create.properties(),
                        execution.context().cluster().metadata().schema()));
            });
            return new DefinitionPlan(result(Change.CREATED), edit).run(execution);
        };
    }

    Plan alter(Definition.AlterView alter) {
        return change(
                Change.UPDATED,
                alter.ifExists(),
                (keyspace, view) -> keyspace.with(
                        view.withOptions(requireLasting(TableOption.change(view.options(), alter.properties())))));
    }

    Plan drop(boolean ifExists) {
        return change(Change.DROPPED, ifExists, (keyspace, _) -> keyspace.without(name));
    }

    /** The keyspace with a table that ALTER TABLE has changed, and with its views changed to match. */
    static Keyspace following(Table table, Keyspace keyspace) {
        Keyspace next = keyspace.with(table);
        for (Table view : keyspace.viewsOf(table.name())) {
            requireGrace(table);
            next = next.with(ViewColumns.following(view, table));
        }
        return next;
    }

    /** @param what is refused otherwise, such as "be dropped" */
    static void requireNone(Table table, Keyspace keyspace, String what) {
        List<String> views =
                keyspace.viewsOf(table.name()).stream().map(Table::name).toList();
        if (!views.isEmpty()) {
            throw new CqlException.Invalid("Table %s cannot %s while it has materialized views. Drop them first: %s."
                    .formatted(table.qualifiedName(), what, String.join(", ", views)));
        }
    }

    private Plan change(Change change, boolean ifExists, BiFunction<Keyspace, Table, Keyspace> edit) {
        return new DefinitionPlan(result(change), Edit.within(keyspaceName, ifExists, (keyspace, _) -> {
            Optional<Table> found = keyspace.table(name)
                    .filter(table -> table.view() != null
                            && base.map(table.view().base()::equals).orElse(true));
            return found.isEmpty() && ifExists
                    ? keyspace
                    : edit.apply(keyspace, found.orElseThrow(() -> Catalog.noView(keyspaceName, name)));
        }));
    }

    private boolean isNew(Keyspace keyspace, boolean ifNotExists, Edit.Occasion occasion) {
        Table existing = keyspace.tables().get(name);
        if (existing == null) {
            return true;
        }
        if (!existing.isView()) {
            throw new CqlException.Invalid(
                    "There is a table %s.%s. Give the view another name.".formatted(keyspaceName, name));
        }
        // With this id, it is the work of an earlier attempt of this very request.
        if (ifNotExists || existing.id().equals(occasion.unusedId())) {
            return false;
        }
        throw new CqlException.AlreadyExists(keyspaceName, name);
    }

    /** The WHERE clause holds only for the columns that it was compiled against. */
    private static Table base(Table compiled, Keyspace keyspace) {
        Table base = keyspace.table(compiled.name())
                .filter(table -> table.columns().containsAll(compiled.columns()))
                .orElseThrow(() -> new CqlException.Invalid(
                        "Table " + compiled.qualifiedName() + " was changed meanwhile. Try again."));
        if (base.isView() || base.hasCounters()) {
            throw new CqlException.Invalid("%s cannot have a materialized view, since it %s."
                    .formatted(base.qualifiedName(), base.isView() ? "is one itself" : "has counters"));
        }
        requireGrace(base);
        return base;
    }

    private static void requireGrace(Table base) {
        if (base.options().gcGraceSeconds() == 0) {
            throw new CqlException.Invalid("A table with materialized views needs gc_grace_seconds above 0.");
        }
    }

    private static TableOptions requireLasting(TableOptions options) {
        if (options.defaultTtl() > 0) {
            throw new CqlException.Invalid(
                    "The rows of a view expire with those of its table, so it cannot have a default_time_to_live.");
        }
        return options;
    }

    private Result result(Change change) {
        return new Result.SchemaChanged(new SchemaChange(change, SchemaChange.Target.TABLE, keyspaceName, name));
    }
}
