package dev.ringfort.cql.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.access.Grant;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.access.AccessPlans;
import dev.ringfort.cql.access.Needs;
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

    private final Plan plan;
    private final List<Grant> needs;
    private final Markers markers;
    private final List<Table> tables;
    private final List<Type.UserDefined> userTypes;
    private final @Nullable String impliedKeyspace;

    /** A schema in which the tables and types are known to be as they were. */
    private volatile Schema fitting;

    Compiled(String cql, Catalog catalog, @Nullable String keyspace) {
        Parsed parsed = Parsed.of(cql);
        var compilation = new Compilation(catalog, keyspace, parsed.markers());
        plan = switch (parsed.statement()) {
            case Select select -> SelectCompiler.compile(select, compilation);
            case Modification modification -> new WriteStatement(cql, WriteCompiler.compile(modification, compilation));
            case Modification.Batch batch -> new WriteStatement(cql, WriteCompiler.compile(batch, compilation));
            case Definition definition -> DefinitionPlan.compile(definition, compilation);
            case Describe describe -> DescribePlan.compile(describe, catalog, keyspace);
            case AccessControl access -> new AccessPlans(compilation, catalog).compile(access);
            case Statement.Use use -> new UseKeyspace(use.keyspace());
        };
        needs = Needs.of(parsed.statement(), compilation);
        markers = compilation.markers();
        tables = compilation.tables();
        userTypes = compilation.userTypes();
        impliedKeyspace = parsed.statement() instanceof Describe ? keyspace : compilation.impliedKeyspace();
        fitting = catalog.schema();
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
            if (!schema.keyspace(table.keyspace())
                    .flatMap(keyspace -> keyspace.table(table.name()))
                    .equals(Optional.of(table))) {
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
