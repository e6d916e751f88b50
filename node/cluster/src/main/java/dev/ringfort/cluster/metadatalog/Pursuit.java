package dev.ringfort.cluster.metadatalog;

import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Lag;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import java.time.Duration;

/** Fetches the newer metadata that heartbeats tell of, and knows meanwhile that this node is behind. Safe on any thread. */
public final class Pursuit {
    /** Requests do not wait longer for a node that has fallen silent, or its loss would disturb the others. */
    private static final long PATIENCE_NANOS = Duration.ofSeconds(1).toNanos();

    private record Goal(Epoch epoch, long since) {}

    private final LocalMetadata local;
    private final MetadataExchange exchange;
    private final Clock clock;
    private volatile Goal goal = new Goal(Epoch.NONE, 0);

    public Pursuit(LocalMetadata local, MetadataExchange exchange, Clock clock) {
        this.local = local;
        this.exchange = exchange;
        this.clock = clock;
    }

    /** On the control loop. If the fetch fails, the next heartbeat brings another chance. */
    public void heard(Stamp newer, Loop control) {
        if (goal.epoch().isBefore(newer.epoch())) {
            goal = new Goal(newer.epoch(), clock.nanos());
        }
        Futures.forget(exchange.catchUp(newer, control));
    }

    public Lag lag() {
        Goal known = goal;
        if (!local.epoch().isBefore(known.epoch())) {
            return Lag.NONE;
        }
        if (clock.nanos() - known.since() < PATIENCE_NANOS) {
            return Lag.CATCHING_UP;
        }
        return local.hasUnwritten() ? Lag.STUCK : Lag.NONE;
    }
}
