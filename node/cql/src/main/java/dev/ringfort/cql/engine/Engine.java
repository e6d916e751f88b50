package dev.ringfort.cql.engine;

import dev.ringfort.cluster.access.Login;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Loop;
import dev.ringfort.cql.api.Hasher;
import dev.ringfort.cql.api.Mistake;
import dev.ringfort.cql.api.Session;
import dev.ringfort.cql.plan.Context;
import dev.ringfort.cql.plan.ReadBudget;
import dev.ringfort.cql.plan.Timestamps;
import dev.ringfort.cql.system.SystemTables;
import dev.ringfort.cql.tracing.Traces;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A node's CQL. Safe on any thread. */
public final class Engine {
    private static final long PREPARED_BYTES = 32 << 20;
    private static final long TRACE_BYTES = 8 << 20;

    private final Cluster cluster;
    private final Clock clock;
    private final RandomGenerator random;
    private final Hasher hasher;
    private final Timestamps timestamps;
    private final ReadBudget readBudget;
    private final int largestWrite;
    private final ClientSession.Shared shared;

    /**
     * Makes the engine, and with it the system tables.
     *
     * @param random safe on every request loop
     * @param nativePort the port on which every node takes clients
     * @param version Ringfort's own, for {@code system.local}
     * @param readBytes the size of the {@link ReadBudget}
     * @param largestWrite the most bytes that a request may write to one partition
     * @param awaitsRestore whether a cluster without tables refuses requests until a backup is restored
     */
    public Engine(
            Cluster cluster,
            Clock clock,
            RandomGenerator random,
            Hasher hasher,
            int nativePort,
            String version,
            long readBytes,
            int largestWrite,
            boolean awaitsRestore) {
        this.largestWrite = largestWrite;
        this.cluster = cluster;
        this.clock = clock;
        this.random = random;
        this.hasher = hasher;
        timestamps = new Timestamps(clock);
        readBudget = new ReadBudget(readBytes);
        var traces = new Traces(TRACE_BYTES);
        var system = SystemTables.of(cluster, clock, traces, nativePort, version);
        var weak = new WeakSelects(loop -> context(loop, null), system);
        shared = new ClientSession.Shared(
                system, new PreparedStatements(PREPARED_BYTES), traces, weak, new Mistakes(), awaitsRestore);
        cluster.answerWeakReads(weak);
    }

    /** A session for a connection that lives on one of the request loops. Without a login it is served only while the cluster has no roles. */
    public Session newSession(Loop loop, @Nullable Login login) {
        return new ClientSession(context(loop, login), shared);
    }

    /** The requests that have made it since the node started. */
    public long count(Mistake mistake) {
        return shared.mistakes().of(mistake);
    }

    private Context context(Loop loop, @Nullable Login login) {
        return new Context(
                cluster,
                cluster.coordinator(loop),
                loop,
                clock,
                timestamps,
                random,
                readBudget,
                largestWrite,
                hasher,
                login,
                null);
    }
}
