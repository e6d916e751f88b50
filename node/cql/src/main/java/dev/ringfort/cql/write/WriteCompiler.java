package dev.ringfort.cql.write;

import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.condition.Requirement;
import dev.ringfort.cql.expression.Expression;
import dev.ringfort.cql.expression.Expressions;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.syntax.Change;
import dev.ringfort.cql.syntax.Modification;
import dev.ringfort.cql.syntax.Precondition;
import dev.ringfort.cql.syntax.Relation;
import dev.ringfort.cql.syntax.Statement;
import dev.ringfort.cql.syntax.Term;
import dev.ringfort.cql.where.Where;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks a write against its table, and makes its plan. */
public final class WriteCompiler {
    private final Layout layout;
    private final Expressions expressions;

    /** Compiles the USING clause, whose markers are always the client's. */
    private final Expressions ofStatement;

    private WriteCompiler(Statement.TableName name, Compilation compilation) {
        layout = compilation.target(name).layout();
        Catalog.requireModifiable(Catalog.requireNoView(layout.table()).keyspace());
        expressions = new Expressions(compilation, layout);
        ofStatement = expressions;
    }

    private WriteCompiler(Expressions expressions, Expressions ofStatement) {
        this.layout = expressions.layout();
        this.expressions = expressions;
        this.ofStatement = ofStatement;
    }

    public static Writing compile(Modification statement, Compilation compilation) {
        return new WriteCompiler(statement.table(), compilation).plan(statement);
    }

    public static Writing compile(Modification.Batch batch, Compilation compilation) {
        if (batch.using().ttl() != null) {
            throw new CqlException.Invalid("A batch cannot have a TTL. Give it to each statement.");
        }
        List<Writing> plans = new ArrayList<>();
        for (Modification statement : batch.statements()) {
            if (batch.using().timestamp() != null && statement.using().timestamp() != null) {
                throw new CqlException.Invalid("Give a TIMESTAMP to the batch or to its statements, not to both.");
            }
            plans.add(new WriteCompiler(statement.table(), compilation).plan(statement));
        }
        if (plans.isEmpty()
                && (batch.using().timestamp() instanceof Term.Marker
                        || batch.using().idempotencyKey() instanceof Term.Marker)) {
            throw new CqlException.Invalid("A batch with no statements cannot have a bind marker.");
        }
        Attributes attributes = plans.isEmpty()
                ? new Attributes(null, null, null)
                : Attributes.compile(
                        batch.using(),
                        new WriteCompiler(batch.statements().getFirst().table(), compilation).expressions);
        return new BatchPlan(batch.kind(), plans, attributes);
    }

    private Writing plan(Modification statement) {
        if (layout.hasCounters()) {
            requireCounting(statement);
        }
        if (statement.precondition() != null && statement.using().timestamp() != null) {
            throw new CqlException.Invalid("A write with conditions cannot have a TIMESTAMP.");
        }
        return switch (statement) {
            case Modification.Insert insert -> insert(insert);
            case Modification.InsertJson insert -> insertJson(insert);
            case Modification.Update update -> assigning(update, where(update.where()), update.changes());
            case Modification.Delete delete -> delete(delete);
        };
    }

    private void requireCounting(Modification statement) {
        if (statement instanceof Modification.Insert || statement instanceof Modification.InsertJson) {
            throw new CqlException.Invalid("%s has counters, which cannot be inserted. Write UPDATE ... SET c = c + 1."
                    .formatted(layout.table().qualifiedName()));
        }
        if (statement.precondition() != null
                || statement.using().ttl() != null
                || statement.using().timestamp() != null) {
            throw new CqlException.Invalid("A change of counters cannot have conditions, a TTL or a TIMESTAMP.");
        }
    }

    private @Nullable Requirement requirement(Modification statement, Where where) {
        Precondition precondition = statement.precondition();
        if (precondition == null) {
            return null;
        }
        for (Column column : layout.table().columns()) {
            if (column.isPrimaryKey() && where.unnamed(List.of(column)).isEmpty() && !where.hasOneValue(column)) {
                throw new CqlException.Invalid(
                        "A write with conditions must name one row, so it cannot have IN on " + column.name() + ".");
            }
        }
        return new Requirement(precondition, expressions);
    }

    private WritePlan plan(Modification statement, Where where, @Nullable Requirement requirement, Effect effect) {
        Set<Column.Kind> written = EnumSet.noneOf(Column.Kind.class);
        if (layout.clusteringColumns().isEmpty() || where.restricts(Column.Kind.CLUSTERING)) {
            written.add(Column.Kind.REGULAR);
        }
        if (effect.assignsStatics()) {
            written.add(Column.Kind.STATIC);
        }
        return new WritePlan(
                layout,
                where,
                effect,
                Attributes.compile(statement.using(), ofStatement),
                layout.table().options().defaultTtl(),
                effect.readsLists(),
                requirement,
                written);
    }

    private WritePlan insert(Modification.Insert insert) {
        List<Relation> key = new ArrayList<>();
        List<Change> cells = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (Change.Assign value : insert.values()) {
            if (!seen.add(value.column())) {
                throw new CqlException.Invalid("The INSERT names the column " + value.column() + " twice.");
            }
            if (layout.column(value.column()).isPrimaryKey()) {
                key.add(new Relation(
                        Relation.Subject.COLUMN, List.of(value.column()), Relation.Operator.EQUAL, value.value()));
            } else {
                cells.add(value);
            }
        }
        return assigning(insert, where(key), cells);
    }

    private Writing insertJson(Modification.InsertJson insert) {
        List<Change.Assign> everyColumn = layout.table().columns().stream()
                .map(column -> new Change.Assign(column.name(), new Term.Marker(layout.slot(column), null)))
                .toList();
        var bySlot = new Expressions(expressions.compilation().aside(everyColumn.size()), layout);
        return new JsonInsertPlan(
                expressions.value(insert.json(), Scalar.TEXT, "[json]"),
                insert.defaultUnset() ? Values.UNSET : null,
                new WriteCompiler(bySlot, expressions)
                        .insert(new Modification.Insert(
                                insert.table(), everyColumn, insert.using(), insert.precondition())));
    }

    private WritePlan delete(Modification.Delete delete) {
        Where where = where(delete.where());
        if (!delete.changes().isEmpty()) {
            return assigning(delete, where, delete.changes());
        }
        if (!where.filtered().isEmpty()) {
            throw new CqlException.Invalid(
                    "A DELETE can restrict %s only if = or IN gives every clustering column before it. They are: %s."
                            .formatted(Layout.names(where.filtered()), Layout.names(layout.clusteringColumns())));
        }
        Requirement requirement = requirement(delete, where);
        if (requirement != null) {
            requireNamed(where, layout.clusteringColumns(), "clustering");
        }
        if (!where.restricts(Column.Kind.CLUSTERING)) {
            return plan(delete, where, requirement, new Effect.DeletePartition());
        }
        return plan(
                delete,
                where,
                requirement,
                where.namesRows() ? new Effect.DeleteRows(layout) : new Effect.DeleteSlices());
    }

    private WritePlan assigning(Modification statement, Where where, List<Change> changes) {
        Map<Column, Expression> values = new LinkedHashMap<>();
        Map<Column, List<Operation>> operations = new LinkedHashMap<>();
        for (Change change : changes) {
            Column column = changeable(change.column());
            boolean oneCell = !column.type().isMultiCell() && column.type() != Scalar.COUNTER;
            if (oneCell && change instanceof Change.Assign assign) {
                values.put(column, expressions.value(assign.value(), column.type(), column.name()));
            } else if (oneCell && change instanceof Change.Delete) {
                values.put(column, expressions.value(new Term.Null(), column.type(), column.name()));
            } else {
                operations
                        .computeIfAbsent(column, _ -> new ArrayList<>())
                        .add(new Operations(column, expressions).compile(change));
            }
        }
        boolean inserts = statement instanceof Modification.Insert;
        var statics = new Assignments(values, operations, Column.Kind.STATIC, false);
        var regular = new Assignments(values, operations, Column.Kind.REGULAR, inserts);
        Requirement requirement = requirement(statement, where);
        if (regular.isEmpty()
                && !statics.isEmpty()
                && (requirement == null || !requirement.tests(Column.Kind.REGULAR))) {
            if (!where.restricts(Column.Kind.CLUSTERING)) {
                return plan(statement, where, requirement, new Effect.AssignStatics(statics));
            }
            if (!inserts) {
                throw new CqlException.Invalid(
                        "The statement changes only static columns, which belong to the partition. Leave out the clustering columns.");
            }
        }
        requireNamed(where, layout.clusteringColumns(), "clustering");
        return plan(statement, where, requirement, new Effect.AssignRows(layout, statics, regular));
    }

    private Column changeable(String name) {
        Column column = layout.column(name);
        if (column.isPrimaryKey()) {
            throw new CqlException.Invalid(
                    name
                            + " is part of the primary key, so it cannot be set or deleted. Delete the row and insert another.");
        }
        return column;
    }

    private Where where(List<Relation> relations) {
        var where = new Where(relations, expressions);
        if (where.restrictsToken()) {
            throw new CqlException.Invalid(
                    "A write cannot use token() in its WHERE clause. Name the partitions with = or IN.");
        }
        requireNamed(where, layout.partitionKeyColumns(), "partition key");
        List<Column> cells = where.filtered().stream()
                .filter(column -> !column.isPrimaryKey())
                .toList();
        if (!cells.isEmpty()) {
            throw new CqlException.Invalid("The WHERE clause of a write can name only columns of the primary key, not "
                    + Layout.names(cells) + ".");
        }
        return where;
    }

    private static void requireNamed(Where where, List<Column> columns, String kind) {
        List<Column> missing = where.unnamed(columns);
        if (!missing.isEmpty()) {
            throw new CqlException.Invalid(
                    "Some %s columns are missing: %s. This write needs a value for each, not a range."
                            .formatted(kind, Layout.names(missing)));
        }
    }
}
