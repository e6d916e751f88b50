package dev.ringfort.cql.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.access.Grant;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.access.AccessPlans;
import dev.ringfort.cql.access.GroupStatements;
import dev.ringfort.cql.access.Needs;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.Operation;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.definition.DefinitionPlan;
import dev.ringfort.cql.describe.DescribePlan;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.Markers;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.read.SelectCompiler;
import dev.ringfort.cql.syntax.AccessControl;
import dev.ringfort.cql.syntax.Definition;
import dev.ringfort.cql.syntax.Describe;
import dev.ringfort.cql.syntax.Modification;
import dev.ringfort.cql.syntax.Parsed;
import dev.ringfort.cql.syntax.Select;
import dev.ringfort.cql.syntax.Statement;
import dev.ringfort.cql.syntax.Workload;
import dev.ringfort.cql.write.WriteCompiler;
import dev.ringfort.cql.write.WriteStatement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A statement's plan, with what it was compiled against. Safe on any thread. */
final class Compiled {
    /** The plan of a USE, which the session acts on itself. */
    record UseKeyspace(String keyspace) implements Plan {
        @Override
        public CompletableFuture<Result> run(Execution execution) {
            return completedFuture(new Result.SetKeyspace(keyspace));
        }
    }

    private record Reviewed(Epoch epoch, Usage usage) {}

    private final String cql;
    private final boolean touchesData;
    private final boolean conditional;
    private final boolean cacheable;
    private final Operation operation;
    private final @Nullable QueryConsistency queryConsistency;
    private final Plan plan;
    private final List<Grant> needs;
    private final Markers markers;
    private final List<Table> tables;
    private final List<Type.UserDefined> userTypes;
    private final @Nullable String impliedKeyspace;

    /** A schema in which the tables and types are known to be as they were. */
    private volatile Schema fitting;

    private volatile @Nullable Reviewed reviewed;

    Compiled(String cql, Catalog catalog, @Nullable String keyspace) {
        this.cql = cql;
        Parsed parsed = Parsed.of(cql);
        var compilation = new Compilation(catalog, keyspace, parsed.markers());
        plan = switch (parsed.statement()) {
            case Select select -> SelectCompiler.compile(select, compilation);
            case Modification modification -> new WriteStatement(cql, WriteCompiler.compile(modification, compilation));
            case Modification.Batch batch -> new WriteStatement(cql, WriteCompiler.compile(batch, compilation));
            case Definition definition -> DefinitionPlan.compile(definition, compilation);
            case Describe describe -> DescribePlan.compile(describe, catalog, keyspace);
            case AccessControl access -> new AccessPlans(compilation, catalog).compile(access);
            case Workload workload -> GroupStatements.compile(workload);
            case Statement.Use use -> new UseKeyspace(use.keyspace());
        };
        needs = Needs.of(parsed.statement(), compilation);
        markers = compilation.markers();
        tables = compilation.tables();
        userTypes = compilation.userTypes();
        impliedKeyspace = parsed.statement() instanceof Describe ? keyspace : compilation.impliedKeyspace();
        fitting = catalog.schema();
        touchesData = plan instanceof WriteStatement || parsed.statement() instanceof Select;
        conditional = isConditional(parsed.statement());
        operation = switch (parsed.statement()) {
            case Select _ -> tables.isEmpty() ? Operation.OTHER : Operation.READ;
            case Modification _ -> conditional ? Operation.CONDITIONAL : Operation.WRITE;
            case Modification.Batch _ -> conditional ? Operation.CONDITIONAL : Operation.BATCH;
            case Definition _ -> Operation.SCHEMA;
            case Describe _, AccessControl _, Workload _, Statement.Use _ -> Operation.OTHER;
        };
        queryConsistency = parsed.statement() instanceof Select select ? select.queryConsistency() : null;
        cacheable = parsed.statement() instanceof Select
                && hasOneTable()
                && compilation.isDeterministic()
                && cql.length() <= Limits.PREPARED_LENGTH;
    }

    private static boolean isConditional(Statement statement) {
        return statement instanceof Modification.Batch batch
                ? batch.statements().stream().anyMatch(Compiled::isConditional)
                : statement instanceof Modification write && write.precondition() != null;
    }

    String cql() {
        return cql;
    }

    Operation operation() {
        return operation;
    }

    /** Whether it is a SELECT of a user's table, whose rows depend on nothing but that. */
    boolean isCacheable() {
        return cacheable;
    }

    /** What its USING clause asks for. */
    @Nullable
    QueryConsistency queryConsistency() {
        return queryConsistency;
    }

    Usage usage(Metadata metadata) {
        Reviewed known = reviewed;
        if (known == null || !known.epoch().equals(metadata.epoch())) {
            known = new Reviewed(
                    metadata.epoch(),
                    Usage.of(touchesData ? tables : List.of(), plan instanceof WriteStatement, conditional, metadata));
            reviewed = known;
        }
        return known.usage();
    }

    Table soleTable() {
        return tables.getFirst();
    }

    Plan plan() {
        return plan;
    }

    List<Grant> needs() {
        return needs;
    }

    boolean hasOneTable() {
        return tables.size() == 1;
    }

    Markers markers() {
        return markers;
    }

    @Nullable
    String impliedKeyspace() {
        return impliedKeyspace;
    }

    /** Whether the plan's tables and user types are the same in this schema: not changed, and not dropped and made again. */
    @SuppressWarnings("ReferenceEquality") // Identity is what makes the usual answer cost one read.
    boolean fits(Schema schema) {
        if (schema == fitting) {
            return true;
        }
        for (Table table : tables) {
            if (schema.keyspace(table.keyspace())
                    .flatMap(keyspace -> keyspace.table(table.name()))
                    .filter(now ->
                            now.id().equals(table.id()) && now.asClientsSeeIt().equals(table.asClientsSeeIt()))
                    .isEmpty()) {
                return false;
            }
        }
        for (Type.UserDefined type : userTypes) {
            if (!schema.keyspace(type.keyspace())
                    .map(keyspace -> keyspace.types().get(type.name()))
                    .equals(Optional.of(type))) {
                return false;
            }
        }
        fitting = schema;
        return true;
    }
}
