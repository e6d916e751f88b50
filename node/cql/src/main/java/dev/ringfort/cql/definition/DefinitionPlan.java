package dev.ringfort.cql.definition;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.plan.Compilation;
import dev.ringfort.cql.plan.Context;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.syntax.Definition;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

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
        var result = new CompletableFuture<Result>();
        Futures.then(
                context.cluster().changeSchema(metadata -> edit.apply(metadata, occasion)),
                changed -> context.loop().execute(() -> {
                    warnings.apply(context.cluster().metadata()).forEach(execution::warn);
                    result.complete(changed ? whenChanged : Result.DONE);
                }),
                thrown -> context.loop()
                        .execute(() -> result.completeExceptionally(translate(thrown, context.cluster()))));
        return result;
    }

    /** Without a quorum the outcome is unknown, which to a driver is a timeout. */
    private static Throwable translate(Throwable thrown, Cluster cluster) {
        String message = String.valueOf(thrown.getMessage());
        return switch (thrown) {
            case MoveRefusedException _ -> new CqlException.Config(message);
            case MetadataUnavailableException _ ->
                new CqlException.WriteTimeout(
                        message,
                        new CqlException.Shortfall(
                                Level.QUORUM, cluster.voters().size() / 2 + 1, 0),
                        CqlException.WriteType.SIMPLE);
            default -> thrown;
        };
    }
}
