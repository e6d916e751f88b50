package dev.ringfort.cql.definition;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.access.Login;
import dev.ringfort.cluster.access.Resource;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.SchemaChange;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.plan.Context;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.MetadataChange;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.syntax.Definition;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A compiled CREATE, ALTER, DROP or TRUNCATE. Its rules are checked against the schema that it changes, when it runs. */
public final class DefinitionPlan implements Plan {
    private final Result whenChanged;
    private final Edit edit;
    private final Function<Metadata, List<String>> warnings;

    DefinitionPlan(Result whenChanged, Edit edit, Function<Metadata, List<String>> warnings) {
        this.whenChanged = whenChanged;
        this.edit = edit;
        this.warnings = warnings;
    }

    DefinitionPlan(Result whenChanged, Edit edit) {
        this(whenChanged, edit, _ -> List.of());
    }

    public static Plan compile(Definition statement, Compilation compilation) {
        return switch (statement) {
            case Definition.CreateKeyspace create -> KeyspaceStatements.create(create);
            case Definition.AlterKeyspace alter -> KeyspaceStatements.alter(alter);
            case Definition.DropKeyspace drop -> KeyspaceStatements.drop(drop);
            case Definition.CreateTable create ->
                TableStatements.of(create.name(), compilation).create(create);
            case Definition.AlterTable alter ->
                TableStatements.of(alter.name(), compilation).alter(alter);
            case Definition.DropTable drop ->
                TableStatements.of(drop.name(), compilation).drop(drop.ifExists());
            case Definition.Truncate truncate ->
                TableStatements.of(truncate.name(), compilation).truncate();
            case Definition.CreateIndex create -> IndexStatements.create(create, compilation);
            case Definition.DropIndex drop -> IndexStatements.drop(drop, compilation);
            case Definition.CreateView create -> new ViewStatements(create.name(), compilation).create(create);
            case Definition.AlterView alter -> new ViewStatements(alter.name(), compilation).alter(alter);
            case Definition.DropView drop -> new ViewStatements(drop.name(), compilation).drop(drop.ifExists());
            case Definition.CreateType create ->
                TypeStatements.of(create.name(), compilation).create(create);
            case Definition.AlterType alter ->
                TypeStatements.of(alter.name(), compilation).alter(alter);
            case Definition.DropType drop ->
                TypeStatements.of(drop.name(), compilation).drop(drop.ifExists());
        };
    }

    @Override
    public CompletableFuture<Result> run(Execution execution) {
        Context context = execution.context();
        // A client whose clock is ahead has written by that clock, and a drop must cover those writes.
        long timestamp =
                Math.max(context.timestamps().next(), execution.options().timestamp());
        var occasion = new Edit.Occasion(new TableId(context.random().nextLong()), timestamp);
        return MetadataChange.run(context, metadata -> apply(metadata, occasion, context.login()))
                .thenApply(changed -> {
                    warnings.apply(context.cluster().metadata()).forEach(execution::warn);
                    return changed ? whenChanged : Result.DONE;
                });
    }

    private Metadata apply(Metadata metadata, Edit.Occasion occasion, @Nullable Login login) {
        Metadata next = metadata.withSchema(edit.apply(metadata, occasion));
        Resource created = created();
        return login == null || created == null || created.isIn(metadata.schema())
                ? next
                : next.withRoles(next.roles().withCreator(login, created));
    }

    private @Nullable Resource created() {
        if (!(whenChanged instanceof Result.SchemaChanged(var change))
                || change.change() != SchemaChange.Change.CREATED) {
            return null;
        }
        return switch (change.target()) {
            case KEYSPACE -> Resource.ofKeyspace(change.keyspace());
            case TABLE -> Resource.ofTable(change.keyspace(), requireNonNull(change.name()));
            case TYPE -> null;
        };
    }
}
