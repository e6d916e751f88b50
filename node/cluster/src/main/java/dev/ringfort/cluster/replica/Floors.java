package dev.ringfort.cluster.replica;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.gossip.Floor;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.request.Mutation;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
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

    public static final int SECONDS_IN_FLIGHT =
            (int) TICK.multipliedBy(TICKS_IN_FLIGHT).toSeconds();

    private final HostId self;
    private final Clock clock;
    private final Map<HostId, Floor> floors = new ConcurrentHashMap<>();

    /** For each other node, its clock less this node's uptime, in seconds, as of its last heartbeat. */
    private final Map<HostId, Long> clockOffsets = new ConcurrentHashMap<>();

    private final Deque<Long> recentSeconds = new ArrayDeque<>();
    private final AtomicLong promised = new AtomicLong();
    private volatile long inFlight;
    private long lastKept = Long.MAX_VALUE;

    /** When the oldest write that this node may still send was made at the earliest, in seconds of the monotonic clock. */
    private long oldestMade;

    public Floors(HostId self, Clock clock) {
        this.self = self;
        this.clock = clock;
        inFlight = clock.seconds();
        floors.put(self, Floor.UNKNOWN);
    }

    /** No request of this node that is still under way was made before this second. */
    public long inFlight() {
        return inFlight;
    }

    public Floor of(HostId node) {
        return floors.getOrDefault(node, Floor.UNKNOWN);
    }

    public Floor own() {
        return requireNonNull(floors.get(self));
    }

    /**
     * A second such that every write is past that was made before a delete dated earlier, by whichever clocks. It is the
     * slowest clock less the greatest age among the full members, which alone coordinate; zero until all have been heard.
     */
    public long lowest(Metadata metadata) {
        List<Floor> all = metadata.members().keySet().stream()
                .filter(metadata::isFullMember)
                .map(id -> floors.getOrDefault(id, Floor.UNKNOWN))
                .toList();
        long slowest = all.stream().mapToLong(Floor::clock).min().orElse(0);
        long lowest =
                Math.max(0, slowest - all.stream().mapToLong(Floor::age).max().orElse(0));
        promise(lowest);
        return lowest;
    }

    /** Notes that tombstones from before the second may be purged on the strength of no more of them arriving. */
    public void promise(long second) {
        promised.accumulateAndGet(second, Math::max);
    }

    /** The mutation as a replica is to store it: the same, unless its sender's clock has been set back past a promise. */
    Mutation dated(WriteRequest request) {
        long earliest = promised.get();
        return request.origin().madeAt() < earliest
                ? new Redating(earliest).of(request.mutation())
                : request.mutation();
    }

    /** Called at every tick, with the second from which this node's oldest hint or batch may date. */
    public void advance(long oldestKept) {
        long now = clock.seconds();
        recentSeconds.add(now);
        if (recentSeconds.size() > TICKS_IN_FLIGHT) {
            recentSeconds.remove();
        }
        inFlight = Collections.min(recentSeconds);
        long floor = Math.min(inFlight, oldestKept);
        floors.put(self, new Floor(floor, age(now - floor, oldestKept), now));
    }

    public void heard(HostId from, Floor floor) {
        floors.put(from, floor);
        clockOffsets.put(from, floor.clock() - uptime());
    }

    /** Takes no write from any other node until that has answered another heartbeat. */
    public void refuseUntilHeard() {
        floors.replaceAll(
                (node, floor) -> node.equals(self) ? floor : new Floor(Long.MAX_VALUE, floor.age(), floor.clock()));
    }

    /** Null unless the write is too old to be taken. */
    public @Nullable CallException refusal(Origin origin) {
        Floor floor = floors.get(origin.routedBy().holder());
        return floor == null || origin.madeAt() >= floor.second() ? null : tooOld();
    }

    /**
     * The same for a write that this node is to send on under its own floor. That has moved on while the write was on its
     * way, and others may have heard a later floor of the sender than this node has; so it must be new, too.
     */
    public @Nullable CallException refusalToKeep(Origin origin) {
        Long offset = clockOffsets.get(origin.routedBy().holder());
        return offset != null && uptime() + offset - origin.madeAt() > Replica.TIMEOUT.toSeconds()
                ? tooOld()
                : refusal(origin);
    }

    private static CallException tooOld() {
        return CallException.refused("the write was too long on its way, and might bring back deleted data");
    }

    private long uptime() {
        return TimeUnit.NANOSECONDS.toSeconds(clock.nanos());
    }

    /** What is kept goes on ageing, even if the clock is set back so that it looks new. */
    private long age(long byClock, long oldestKept) {
        long uptime = uptime();
        long made = uptime
                - Math.max(byClock, TICK.multipliedBy(TICKS_IN_FLIGHT - 1).toSeconds());
        boolean stillKept = lastKept != Long.MAX_VALUE
                && oldestKept != Long.MAX_VALUE
                && (oldestKept <= lastKept || oldestKept > inFlight);
        oldestMade = stillKept ? Math.min(oldestMade, made) : made;
        lastKept = oldestKept;
        return uptime - oldestMade;
    }
}
