package dev.ringfort.micro;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Scheduler;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Session;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.engine.Engine;
import dev.ringfort.server.dev.Layout;
import dev.ringfort.server.dev.LocalCluster;
import dev.ringfort.server.login.Bcrypt;
import dev.ringfort.server.node.Security;
import dev.ringfort.server.node.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A whole node in this JVM, on a temporary folder, and a session that needs no socket. For one thread. */
final class EmbeddedNode implements AutoCloseable {
    private static final InetAddress ADDRESS = InetAddress.ofLiteral("127.0.143.1");
    private static final long STORAGE_MEMORY = 1L << 30;
    private static final int MOST_BYTES = 16 << 20;

    private final Path folder;
    private final LocalCluster cluster;
    private final Server server;
    private final Loop loop;
    private final Session session;

    EmbeddedNode() throws IOException {
        folder = Files.createTempDirectory("ringfort-micro-");
        cluster = LocalCluster.start(folder, Layout.parse("datacenter1:1"), ADDRESS, STORAGE_MEMORY, Security.NONE);
        server = cluster.servers().getFirst();
        Scheduler scheduler = server.ports().scheduler();
        loop = scheduler.requestLoops().getFirst();
        session = new Engine(
                        server.joined().join(),
                        server.ports().clock(),
                        server.ports().random(),
                        new Bcrypt(scheduler),
                        0,
                        "micro",
                        MOST_BYTES,
                        MOST_BYTES,
                        false)
                .newSession(loop, null);
    }

    void run(String cql) {
        await(() -> session.query(cql, Options.of(Level.ONE, Values.NONE)));
    }

    Bytes prepare(String cql) {
        return ((Result.Prepared) await(() -> session.prepare(cql, null))).id();
    }

    /** Starts so many executions in one turn of the loop, as a client that pipelines does, and waits for them all. */
    void execute(Bytes statement, int count, IntFunction<Values> values) {
        await(() -> Futures.all(IntStream.range(0, count)
                .mapToObj(i -> session.execute(statement, Options.of(Level.LOCAL_QUORUM, values.apply(i))))
                .toList()));
    }

    @Override
    public void close() throws IOException {
        cluster.close();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.toList().reversed()) {
                Files.delete(path);
            }
        }
    }

    @CanIgnoreReturnValue
    private <T extends @Nullable Object> T await(Supplier<CompletableFuture<T>> work) {
        return Futures.done().thenComposeAsync(_ -> work.get(), loop).join();
    }
}
