package dev.ringfort.cql.plan;

import dev.ringfort.cluster.coordination.Coordinator;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Loop;
import java.util.random.RandomGenerator;

/** The node as the plans on one request loop see it. */
public record Context(
        Cluster cluster,
        Coordinator coordinator,
        Loop loop,
        Clock clock,
        Timestamps timestamps,
        RandomGenerator random) {}
