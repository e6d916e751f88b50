package dev.ringfort.cql.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.access.Grant;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.cql.access.Guard;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.Onlooker;
import dev.ringfort.cql.api.Operation;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.SchemaChange;
import dev.ringfort.cql.api.Session;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.definition.DefinitionPlan;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.cql.plan.Context;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.Plan;
import dev.ringfort.cql.plan.Target;
import dev.ringfort.cql.tracing.Tracer;
import dev.ringfort.cql.tracing.Traces;
import dev.ringfort.cql.write.WriteRun;
import dev.ringfort.cql.write.WriteStatement;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** See {@link Session}. Only its loop touches it. */
final class ClientSession implements Session {
    private static final Duration PAUSE_FOR_METADATA = Duration.ofMillis(2);

    /** What the sessions of a node have in common. */
    record Shared(
            SortedMap<String, SortedMap<String, Target>> system,
            PreparedStatements prepared,
            Traces traces,
            WeakSelects weak,
            Mistakes mistakes,
            boolean awaitsRestore) {}

    private final Context untraced;
    private final SortedMap<String, SortedMap<String, Target>> system;
    private final PreparedStatements prepared;
    private final Traces traces;
    private final WeakSelects weak;
    private final Guard guard;
    private final Policing policing;
    private final boolean awaitsRestore;
    private @Nullable String keyspace;
    private @Nullable QueryConsistency preferred;

    ClientSession(Context untraced, Shared node) {
        this.untraced = untraced;
        this.system = node.system();
        this.prepared = node.prepared();
        this.traces = node.traces();
        this.weak = node.weak();
        this.guard = new Guard(untraced.login());
        this.policing = new Policing(untraced.login(), node.mistakes());
        this.awaitsRestore = node.awaitsRestore();
    }

    @Override
    public void prefer(QueryConsistency consistency) {
        preferred = consistency;
    }

    @Override
    public CompletableFuture<Result> query(String cql, Options options) {
        return query(untraced, cql, options);
    }

    CompletableFuture<Result> query(Context context, String cql, Options options) {
        return attempt(() -> {
            Compiled statement = compile(cql, options.keyspace());
            if (consistencyOf(statement, options) != QueryConsistency.STRONG) {
                weak.remember(statement, keyspaceFor(options.keyspace()));
            }
            // A TRUNCATE can overtake the statement. Whatever it wrote went with the old rows, so it can run again.
            return run(context, statement, options, null)
                    .exceptionallyCompose(failure -> Futures.cause(failure) instanceof CqlException.Invalid
                                    && statement.hasOneTable()
                                    && !statement.fits(schema())
                            ? query(context, cql, options)
                            : failedFuture(failure));
        });
    }

    @Override
    public CompletableFuture<Result> prepare(String cql, @Nullable String requestKeyspace) {
        return attempt(() -> {
            if (cql.length() > Limits.PREPARED_LENGTH) {
                throw new CqlException.Invalid(
                        "A prepared statement may have %d characters, and this has %d. Bind large values to markers."
                                .formatted(Limits.PREPARED_LENGTH, cql.length()));
            }
            Compiled statement = compile(cql, requestKeyspace);
            Plan plan = statement.plan();
            return completedFuture(new Result.Prepared(
                    prepared.add(statement),
                    statement.markers().specs(),
                    plan.partitionKeyMarkers(),
                    plan.resultMetadata()));
        });
    }

    @Override
    public CompletableFuture<Result> execute(Bytes preparedId, Options options) {
        return execute(untraced, preparedId, options);
    }

    CompletableFuture<Result> execute(Context context, Bytes preparedId, Options options) {
        return attempt(() -> run(context, prepared.find(preparedId, schema()), options, preparedId));
    }

    @Override
    public CompletableFuture<Result> batch(Batch batch, Options options) {
        return batch(untraced, batch, options);
    }

    CompletableFuture<Result> batch(Context context, Batch batch, Options options) {
        return attempt(() -> {
            require(List.of());
            Execution execution = Execution.start(context, options, Values.NONE, null);
            Map<String, Compiled> byText = new HashMap<>();
            // All are compiled first, so that a mistake in a statement is reported before one in a value.
            List<Compiled> statements = batch.items().stream()
                    .map(item -> switch (item) {
                        case Batch.Text text ->
                            byText.computeIfAbsent(text.cql(), cql -> compile(cql, options.keyspace()));
                        case Batch.Prepared known -> prepared.find(known.id(), schema());
                    })
                    .toList();
            recognize(statements, options.onlooker());
            List<WriteRun.Bound> writes = new ArrayList<>(statements.size());
            for (int i = 0; i < statements.size(); i++) {
                Compiled statement = statements.get(i);
                require(statement.needs());
                if (!(statement.plan() instanceof WriteStatement write)) {
                    throw new CqlException.Invalid("A batch can hold only INSERT, UPDATE and DELETE statements.");
                }
                writes.add(new WriteRun.Bound(
                        write,
                        execution.with(
                                statement.markers().bind(batch.items().get(i).values()))));
            }
            Metadata metadata = untraced.cluster().metadata();
            policing.admit(
                    Usage.together(statements.stream()
                            .map(statement -> statement.usage(metadata))
                            .distinct()
                            .toList()),
                    options,
                    metadata);
            return new WriteRun(batch.kind(), execution, writes).run();
        });
    }

    @Override
    public Traced traced(InetAddress client) {
        var tracer = new Tracer(untraced.clock(), untraced.random(), client);
        return new Traced(tracer.id(), new TracedSession(this, untraced, tracer, traces));
    }

    Optional<String> textOf(Bytes preparedId) {
        return prepared.textOf(preparedId);
    }

    private static void recognize(List<Compiled> batch, Onlooker onlooker) {
        Operation operation = Operation.BATCH;
        for (int i = 0; i < batch.size(); i++) {
            if (batch.get(i).operation() == Operation.CONDITIONAL) {
                operation = Operation.CONDITIONAL;
            }
        }
        onlooker.recognize(operation, batch.isEmpty() ? "" : batch.getFirst().cql());
    }

    private void require(List<Grant> needs) {
        guard.require(untraced.cluster().metadata().roles(), needs);
    }

    /** Even its errors would tell a role that has been dropped something of the schema. */
    private Compiled compile(String cql, @Nullable String requestKeyspace) {
        require(List.of());
        Compiled known = weak.recall(cql, keyspaceFor(requestKeyspace), schema());
        return known != null ? known : new Compiled(cql, new Catalog(schema(), system), keyspaceFor(requestKeyspace));
    }

    private @Nullable String keyspaceFor(@Nullable String requestKeyspace) {
        return requestKeyspace != null ? requestKeyspace : keyspace;
    }

    private CompletableFuture<Result> run(
            Context context, Compiled statement, Options options, @Nullable Bytes preparedId) {
        options.onlooker().recognize(statement.operation(), statement.cql());
        require(statement.needs());
        Execution execution = Execution.start(
                context,
                options,
                statement.markers().bind(options.values()),
                statement.hasOneTable() ? preparedId : null);
        if (statement.plan() instanceof Compiled.UseKeyspace(String name)) {
            new Catalog(schema(), system).requireKeyspace(name);
            keyspace = name;
        }
        Metadata metadata = untraced.cluster().metadata();
        policing.admit(statement.usage(metadata), options, metadata);
        execution.trace("Running the statement");
        QueryConsistency consistency = consistencyOf(statement, options);
        if (consistency != QueryConsistency.STRONG) {
            return weak.read(
                    statement, execution, consistency, policing.group(metadata).maxStaleness());
        }
        CompletableFuture<Result> result = statement.plan().run(execution);
        return statement.plan() instanceof DefinitionPlan ? result.thenApply(done -> reviewed(done, options)) : result;
    }

    /** The request's choice, or else the connection's, or else that of the role's workload group. */
    private QueryConsistency consistencyOf(Compiled statement, Options options) {
        if (!statement.isCacheable() || options.consistency().isSerial()) {
            return QueryConsistency.STRONG;
        }
        QueryConsistency chosen =
                options.queryConsistency() != null ? options.queryConsistency() : statement.queryConsistency();
        if (chosen != null) {
            return chosen;
        }
        return preferred != null
                ? preferred
                : policing.group(untraced.cluster().metadata()).consistency();
    }

    private Result reviewed(Result result, Options options) {
        if (result instanceof Result.SchemaChanged(SchemaChange change)
                && change.target() == SchemaChange.Target.KEYSPACE) {
            Metadata metadata = untraced.cluster().metadata();
            metadata.schema()
                    .keyspace(change.keyspace())
                    .ifPresent(changed -> policing.review(Usage.Spread.of(changed, metadata), options));
        }
        return result;
    }

    private Schema schema() {
        return untraced.cluster().metadata().schema();
    }

    /** No request goes by metadata that this node knows to be outdated, since the change may have been acknowledged. */
    private CompletableFuture<Result> attempt(Supplier<CompletableFuture<Result>> request) {
        try {
            return switch (untraced.cluster().lag()) {
                case NONE -> {
                    requireOpen(untraced.cluster().metadata());
                    yield request.get();
                }
                case CATCHING_UP ->
                    Futures.after(PAUSE_FOR_METADATA, untraced.loop()).thenCompose(_ -> attempt(request));
                case STUCK ->
                    throw new CqlException.Overloaded(
                            "This node cannot write the newest schema and roles to its disk. Nothing was applied; try another node.");
            };
        } catch (RuntimeException failure) {
            return failedFuture(failure);
        }
    }

    /** An application must not take the cluster for an empty database, nor make tables that keep the backup out. */
    private void requireOpen(Metadata metadata) {
        if (metadata.isRestoring()) {
            throw new CqlException.Overloaded(
                    "The cluster is being restored from a backup, and takes no request until that is done.");
        }
        if (awaitsRestore
                && metadata.restoration() == null
                && metadata.schema().tables().isEmpty()) {
            throw new CqlException.Overloaded(
                    "The cluster waits to be restored from a backup, and takes no request until then.");
        }
    }
}
