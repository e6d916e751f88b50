package dev.ringfort.server.protocol;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.ResultMetadata;
import dev.ringfort.cql.api.Session;
import dev.ringfort.server.login.Logins;
import dev.ringfort.server.runtime.NodeRuntime;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** A real server on real sockets, in front of an engine that records its calls and answers as a test says. */
final class ScriptedNode implements AutoCloseable {
    static final InetAddress ADDRESS = InetAddress.ofLiteral("127.0.124.10");
    static final UUID TRACE = new UUID(3, 4);
    static final Duration LONG = Duration.ofMinutes(5);

    final NodeRuntime runtime = new NodeRuntime("scripted", ADDRESS, false, 1, null);
    final ScriptedCluster cluster =
            new ScriptedCluster(runtime.ports().scheduler().controlLoop());
    final BlockingQueue<Call> calls = new LinkedBlockingQueue<>();
    final NativeServer server;
    volatile Roles roles = Roles.NONE;

    private final Loop loop = runtime.ports().scheduler().requestLoops().getFirst();
    private final Queue<CompletableFuture<Result>> held = new LinkedBlockingQueue<>();
    private final List<WireClient> clients = new ArrayList<>();
    private volatile Function<Call, CompletableFuture<Result>> script = _ -> completedFuture(Result.DONE);

    /** @param subject the statement, the prepared id or the batch */
    record Call(Object subject, Options options, String keyspace) {}

    ScriptedNode() {
        this(new NativeServer.Limits(64 << 20, LONG, LONG, 100));
    }

    ScriptedNode(NativeServer.Limits limits) {
        var logins = new Logins(
                () -> roles,
                false,
                runtime.ports().scheduler().newWorker("logins"),
                runtime.ports().clock());
        server = new NativeServer(runtime, cluster, logins, (_, _) -> new ScriptedSession(), limits, Duration.ZERO);
        server.start();
    }

    WireClient open(Dialect dialect) throws IOException {
        clients.add(new WireClient(ADDRESS, dialect));
        return clients.getLast();
    }

    WireClient connect(Dialect dialect) throws IOException {
        WireClient client = open(dialect);
        client.start();
        return client;
    }

    void answer(Result result) {
        script = _ -> completedFuture(result);
    }

    /** Keeps the loop busy with each call, as a costly read from memory does. */
    void answerSlowly() {
        script = _ -> {
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            return completedFuture(Result.DONE);
        };
    }

    /** Gives the warnings, and then fails as a request with a bad value does. */
    void warnAndFail(String... warnings) {
        script = call -> {
            List.of(warnings).forEach(call.options().warnings()::warn);
            return CompletableFuture.failedFuture(new CqlException.Invalid("bad"));
        };
    }

    /** Fails through a dependent stage, as the engine's futures do. */
    void failWith(RuntimeException failure) {
        script = _ -> CompletableFuture.<Result>failedFuture(failure).thenApply(result -> result);
    }

    /** Leaves calls unanswered until {@link #release}. */
    void hold() {
        script = _ -> {
            var later = new CompletableFuture<Result>();
            held.add(later);
            return later;
        };
    }

    /** Answers the held calls within one task of their loop, and later ones at once. */
    void release(Result result) {
        onLoop(() -> {
            answer(result);
            for (var call = held.poll(); call != null; call = held.poll()) {
                call.complete(result);
            }
        });
    }

    /** Returns after the loop has polled its sockets many times, and so has started all that it is going to. */
    void settle() {
        for (int turn = 0; turn < 50; turn++) {
            var passed = new CompletableFuture<Boolean>();
            loop.schedule(Duration.ofMillis(1), () -> passed.complete(true));
            passed.join();
        }
    }

    /** One row with one blob. */
    static Result.Rows blob(byte[] value) {
        var columns = ResultMetadata.of(List.of(new ColumnSpec("ks", "t", "v", Scalar.BLOB)));
        return new Result.Rows(
                columns,
                1,
                new Encoder().i32(value.length).raw(Bytes.wrap(value)).toBytes(),
                null);
    }

    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(length).nextBytes(bytes);
        return bytes;
    }

    static QueryOptions binding(byte[] value) {
        return new QueryOptions(
                1,
                List.of(ByteBuffer.wrap(value)),
                Map.of(),
                false,
                -1,
                null,
                8,
                Long.MIN_VALUE,
                null,
                Integer.MIN_VALUE);
    }

    @Override
    public void close() throws IOException {
        for (WireClient client : clients) {
            client.close();
        }
        server.close();
        runtime.close();
    }

    private void onLoop(Runnable task) {
        CompletableFuture.runAsync(task, loop).join();
    }

    private final class ScriptedSession implements Session {
        @Override
        public void prefer(QueryConsistency consistency) {}

        @Override
        public CompletableFuture<Result> query(String cql, Options options) {
            return record(new Call(cql, options, options.keyspace()));
        }

        @Override
        public CompletableFuture<Result> prepare(String cql, String keyspace) {
            return record(new Call(cql, null, keyspace));
        }

        @Override
        public CompletableFuture<Result> execute(Bytes preparedId, Options options) {
            return record(new Call(preparedId, options, options.keyspace()));
        }

        @Override
        public CompletableFuture<Result> batch(Batch batch, Options options) {
            return record(new Call(batch, options, options.keyspace()));
        }

        @Override
        public Traced traced(InetAddress client) {
            return new Traced(TRACE, this);
        }

        private CompletableFuture<Result> record(Call call) {
            calls.add(call);
            return script.apply(call);
        }
    }
}
