package dev.ringfort.cluster.sim.world;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.model.Level;
import dev.ringfort.cluster.sim.model.Model;
import dev.ringfort.core.schema.Replication;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** One call to a node, by a client or by an administrator. */
public final class Request {
    private final String kind;
    private final Level level;
    private final Machine via;
    private final Node process;
    private final Metadata routing;
    private final long moment;
    private final long nanos;

    public Request(String kind, Level level, Machine via, long moment, long nanos) {
        this.kind = kind;
        this.level = level;
        this.via = via;
        this.process = via.node();
        this.routing = via.cluster().metadata();
        this.moment = moment;
        this.nanos = nanos;
    }

    public String kind() {
        return kind;
    }

    /** Null for an administrator's. */
    public Level level() {
        return level;
    }

    public Machine via() {
        return via;
    }

    /** When it began, by {@link Model#moment}. */
    public long moment() {
        return moment;
    }

    /** When it began, in simulated time. */
    public long nanos() {
        return nanos;
    }

    /** The coordinator's metadata when it began. */
    public Metadata routing() {
        return routing;
    }

    /** Whether the process that took it has died. */
    public boolean isOrphan() {
        return !via.isRunning() || !via.node().equals(process);
    }

    /** All by which it may have been routed so far. */
    public List<Replication> replications() {
        return Stream.of(routing, via.cluster().metadata())
                .flatMap(metadata -> Stream.of(
                        World.replicationIn(metadata),
                        metadata.move() == null
                                ? null
                                : metadata.move().formerReplication().get(World.KEYSPACE)))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    @Override
    public String toString() {
        return "#%d %s%s via %s".formatted(moment, kind, level == null ? "" : " at " + level.consistency(), via);
    }
}
