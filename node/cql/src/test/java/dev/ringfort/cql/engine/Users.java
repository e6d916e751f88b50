package dev.ringfort.cql.engine;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.cluster.access.Role;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A cluster with logins, the table {@code ks.t}, and one open session for each role that has been used. */
final class Users {
    static final String ROOT = "root";

    private final Client client = new Client(
            "CREATE TABLE t (k int PRIMARY KEY, v int)",
            "CREATE INDEX by_v ON t (v)",
            "CREATE TYPE u (a int)",
            "CREATE TABLE viewed (k int PRIMARY KEY)",
            "CREATE MATERIALIZED VIEW seen AS SELECT k FROM viewed WHERE k IS NOT NULL PRIMARY KEY (k)");
    private final Engine engine = client.newEngine(64 << 20);
    private final Map<String, Session> sessions = new HashMap<>();

    Users(String... setup) {
        change(roles -> roles.with(Role.of(ROOT, 1, new Role.Entry(true, true, "hash"))));
        Stream.of(setup).forEach(cql -> run(ROOT, cql));
    }

    void change(UnaryOperator<Roles> change) {
        var _ = await(client.cluster.change(metadata -> metadata.withRoles(change.apply(metadata.roles()))));
    }

    Metadata metadata() {
        return client.cluster.metadata();
    }

    int writes() {
        return client.cluster.written.size();
    }

    /** The one that was opened before there were roles. */
    Session anonymous() {
        return client.session;
    }

    Session session(String role) {
        return sessions.computeIfAbsent(
                role,
                _ -> client.newSession(
                        engine, metadata().roles().find(role).orElseThrow().asLogin()));
    }

    @CanIgnoreReturnValue
    Result run(String role, String cql) {
        return await(session(role).query(cql, Client.PLAIN));
    }

    List<String> rows(String role, String cql) {
        return run(role, cql) instanceof Result.Rows rows ? Shown.rows(rows) : List.of();
    }

    Bytes prepare(String role, String cql) {
        return ((Result.Prepared) await(session(role).prepare(cql, null))).id();
    }

    @CanIgnoreReturnValue
    Result await(Supplier<CompletableFuture<Result>> request) {
        return await(request.get());
    }

    private <T> T await(CompletableFuture<T> future) {
        return client.simulation.await(future);
    }
}
