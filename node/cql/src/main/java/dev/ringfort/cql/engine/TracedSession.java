package dev.ringfort.cql.engine;

import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Futures;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Secrecy;
import dev.ringfort.cql.api.Session;
import dev.ringfort.cql.plan.Context;
import dev.ringfort.cql.tracing.Tracer;
import dev.ringfort.cql.tracing.Traces;
import java.net.InetAddress;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs one request of a session, and stores its trace before the answer is known. Only its loop touches it. */
final class TracedSession implements Session {
    private final ClientSession session;
    private final Context context;
    private final Tracer tracer;
    private final Traces traces;

    TracedSession(ClientSession session, Context plain, Tracer tracer, Traces traces) {
        this.session = session;
        this.context = plain.tracedBy(tracer);
        this.tracer = tracer;
        this.traces = traces;
    }

    @Override
    public CompletableFuture<Result> query(String cql, Options options) {
        note(options);
        noteParsing(cql);
        return finish("Execute CQL3 query", session.query(context, cql, options));
    }

    @Override
    public CompletableFuture<Result> prepare(String cql, @Nullable String keyspace) {
        noteParsing(cql);
        return finish("Preparing CQL3 query", session.prepare(cql, keyspace));
    }

    @Override
    public CompletableFuture<Result> execute(Bytes preparedId, Options options) {
        note(options);
        session.textOf(preparedId).ifPresent(cql -> tracer.parameter("query", Secrecy.shown(cql)));
        return finish("Execute CQL3 prepared query", session.execute(context, preparedId, options));
    }

    @Override
    public CompletableFuture<Result> batch(Batch batch, Options options) {
        note(options);
        tracer.note("Binding a batch of " + batch.items().size() + " statements");
        return finish("Execute batch of CQL3 queries", session.batch(context, batch, options));
    }

    @Override
    public void prefer(QueryConsistency consistency) {
        session.prefer(consistency);
    }

    @Override
    public Traced traced(InetAddress client) {
        return session.traced(client);
    }

    private void noteParsing(String cql) {
        String shown = Secrecy.shown(cql);
        tracer.parameter("query", shown);
        tracer.note("Parsing " + shown);
    }

    private void note(Options options) {
        tracer.parameter("consistency_level", options.consistency().name());
        tracer.parameter("serial_consistency_level", options.serialConsistency().name());
        if (options.pageSize() > 0) {
            tracer.parameter("page_size", Integer.toString(options.pageSize()));
        }
    }

    private CompletableFuture<Result> finish(String request, CompletableFuture<Result> outcome) {
        return outcome.whenComplete((result, failure) -> traces.add(tracer.finish(
                request,
                failure == null
                        ? describe(result)
                        : "Failed: " + Futures.cause(failure).getMessage())));
    }

    private static String describe(Result result) {
        return (result instanceof Result.WeakRows weak ? weak.rows() : result) instanceof Result.Rows rows
                ? "Answering with %d rows of %d bytes"
                        .formatted(rows.count(), rows.data().length())
                : "Answering";
    }
}
