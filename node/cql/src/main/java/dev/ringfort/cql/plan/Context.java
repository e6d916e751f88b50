package dev.ringfort.cql.plan;

import dev.ringfort.cluster.access.Login;
import dev.ringfort.cluster.coordination.Coordinator;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Loop;
import dev.ringfort.cql.api.Hasher;
import dev.ringfort.cql.tracing.Tracer;
import dev.ringfort.cql.tracing.TracingCoordinator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The node as the plans of one session see it.
 *
 * @param login null if the session began while the cluster had no roles
 * @param tracer null, except in a context that was made for one traced request
 */
public record Context(
        Cluster cluster,
        Coordinator coordinator,
        Loop loop,
        Clock clock,
        Timestamps timestamps,
        RandomGenerator random,
        ReadBudget readBudget,
        int largestWrite,
        Hasher hasher,
        @Nullable Login login,
        @Nullable Tracer tracer) {

    public Context tracedBy(Tracer one) {
        return new Context(
                cluster,
                new TracingCoordinator(cluster, coordinator, one),
                loop,
                clock,
                timestamps,
                random,
                readBudget,
                largestWrite,
                hasher,
                login,
                one);
    }
}
