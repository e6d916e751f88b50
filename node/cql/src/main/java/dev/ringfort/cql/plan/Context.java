package dev.ringfort.cql.plan;

import dev.ringfort.cluster.coordination.Coordinator;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Loop;
import dev.ringfort.cql.tracing.Tracer;
import dev.ringfort.cql.tracing.TracingCoordinator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The node as the plans on one request loop see it.
 *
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
                one);
    }
}
