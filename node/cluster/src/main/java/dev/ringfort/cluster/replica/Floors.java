package dev.ringfort.cluster.replica;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.port.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Each node's <i>floor</i>: the second, by its own clock, before which it has made no write that it may still send.
 * Replicas refuse older ones from it. Once all floors have passed a delete, nothing that it hides can be on its way any
 * more, in a hint, a batch, a paused process or a stalled link. Any thread may read it; only the control loop changes it.
 */
public final class Floors {
    public static final Duration TICK = Duration.ofMillis(500);

    /** Long enough for a write to time out through a relay and again directly. Counted in ticks, so a pause adds to it. */
    private static final int TICKS_IN_FLIGHT = 24;

    private final HostId self;
    private final Clock clock;
    private final Map<HostId, Long> floors = new ConcurrentHashMap<>();
    private final Deque<Long> recentSeconds = new ArrayDeque<>();
    private volatile long inFlight;

    public Floors(HostId self, Clock clock) {
        this.self = self;
        this.clock = clock;
        inFlight = clock.seconds();
        floors.put(self, 0L);
    }

    /** No request of this node that is still under way was made before this second. */
    public long inFlight() {
        return inFlight;
    }

    public long own() {
        return requireNonNull(floors.get(self));
    }

    /** The lowest among the full members, which alone coordinate; zero until all have been heard. */
    public long lowest(Metadata metadata) {
        return metadata.members().keySet().stream()
                .filter(metadata::isFullMember)
                .mapToLong(id -> floors.getOrDefault(id, 0L))
                .min()
                .orElse(0);
    }

    /** Called at every tick, with the second from which this node's oldest hint or batch may date. */
    public void advance(long oldestKept) {
        recentSeconds.add(clock.seconds());
        if (recentSeconds.size() > TICKS_IN_FLIGHT) {
            recentSeconds.remove();
        }
        inFlight = Collections.min(recentSeconds);
        floors.put(self, Math.min(inFlight, oldestKept));
    }

    public void heard(HostId from, long floor) {
        floors.put(from, floor);
    }

    /** Null unless the write is too old to be taken. */
    public @Nullable CallException refusal(Origin origin) {
        Long floor = floors.get(origin.routedBy().holder());
        return floor == null || origin.madeAt() >= floor
                ? null
                : CallException.refused("the write was too long on its way, and might bring back deleted data");
    }
}
