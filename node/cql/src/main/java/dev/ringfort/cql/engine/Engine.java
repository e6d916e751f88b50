package dev.ringfort.cql.engine;

import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Loop;
import dev.ringfort.cql.api.Session;
import java.util.random.RandomGenerator;

/** A node's CQL. Safe on any thread. */
public final class Engine {
    /**
     * @param random safe on every request loop
     * @param nativePort the port on which every node takes clients
     * @param version Ringfort's own, for {@code system.local}
     */
    public Engine(Cluster cluster, Clock clock, RandomGenerator random, int nativePort, String version) {}

    /** A session for a connection that lives on one of the request loops. */
    @SuppressWarnings("DoNotCallSuggester") // The server is written against it first.
    public Session newSession(Loop loop) {
        throw new UnsupportedOperationException("statements are not served yet");
    }
}
