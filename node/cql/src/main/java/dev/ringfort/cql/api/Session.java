package dev.ringfort.cql.api;

import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.core.bytes.Bytes;
import java.net.InetAddress;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One connection's view of CQL. It is called on its loop only, and its futures complete there, perhaps before the call
 * returns. No call throws: a future fails, with a {@link CqlException} unless the server is at fault.
 */
public interface Session {
    /** The language version that SUPPORTED and {@code system.local} announce. */
    String CQL_VERSION = "3.4.7";

    CompletableFuture<Result> query(String cql, Options options);

    /**
     * Gives a {@link Result.Prepared}.
     *
     * @param keyspace overrides the session's keyspace
     */
    CompletableFuture<Result> prepare(String cql, @Nullable String keyspace);

    /** Rows always carry their current metadata, whose id a v5 server compares with the client's. */
    CompletableFuture<Result> execute(Bytes preparedId, Options options);

    CompletableFuture<Result> batch(Batch batch, Options options);

    /** The connection's choice, for the requests that make none. */
    void prefer(QueryConsistency consistency);

    /** Begins a trace, for one request. */
    Traced traced(InetAddress client);

    /**
     * A view of a session that traces the one request that it is given.
     *
     * @param id finds the trace in {@code system_traces}, through any node, once the request's future is complete
     */
    record Traced(UUID id, Session session) {}
}
