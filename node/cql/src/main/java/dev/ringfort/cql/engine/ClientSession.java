package dev.ringfort.cql.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.access.Grant;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.cql.access.Guard;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Session;
import dev.ringfort.cql.api.Values;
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
    private final Context untraced;
    private final SortedMap<String, SortedMap<String, Target>> system;
    private final PreparedStatements prepared;
    private final Traces traces;
    private final Guard guard;
    private @Nullable String keyspace;

    ClientSession(
            Context untraced,
            SortedMap<String, SortedMap<String, Target>> system,
            PreparedStatements prepared,
            Traces traces) {
        this.untraced = untraced;
        this.system = system;
        this.prepared = prepared;
        this.traces = traces;
        this.guard = new Guard(untraced.login());
    }

    @Override
    public CompletableFuture<Result> query(String cql, Options options) {
        return query(untraced, cql, options);
    }

    CompletableFuture<Result> query(Context context, String cql, Options options) {
        return attempt(() -> {
            Compiled statement = compile(cql, options.keyspace());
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
                    prepared.add(cql, statement),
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

    private void require(List<Grant> needs) {
        guard.require(untraced.cluster().metadata().roles(), needs);
    }

    /** Even its errors would tell a role that has been dropped something of the schema. */
    private Compiled compile(String cql, @Nullable String requestKeyspace) {
        require(List.of());
        return new Compiled(cql, new Catalog(schema(), system), requestKeyspace != null ? requestKeyspace : keyspace);
    }

    private CompletableFuture<Result> run(
            Context context, Compiled statement, Options options, @Nullable Bytes preparedId) {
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
        execution.trace("Running the statement");
        return statement.plan().run(execution);
    }

    private Schema schema() {
        return untraced.cluster().metadata().schema();
    }

    private static CompletableFuture<Result> attempt(Supplier<CompletableFuture<Result>> request) {
        try {
            return request.get();
        } catch (RuntimeException failure) {
            return failedFuture(failure);
        }
    }
}
