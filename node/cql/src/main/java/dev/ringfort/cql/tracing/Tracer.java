package dev.ringfort.cql.tracing;

import dev.ringfort.core.port.Clock;
import dev.ringfort.core.type.Uuids;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** Notes the steps of one request, within a bound on their number and length. Only the request's loop may touch it. */
public final class Tracer {
    private static final int MOST_EVENTS = 500;

    private static final int LONGEST_TEXT = 1000;
    private static final int TICKS_PER_MICRO = Uuids.TICKS_PER_MILLI / 1000;

    /** In the low half of a version 1 UUID: the variant, and that the node is a random number, not a network card. */
    private static final long RANDOM_NODE = Long.MIN_VALUE | 1L << 40;

    private final Clock clock;
    private final InetAddress client;
    private final long startedAt;
    private final long startNanos;
    private final long lowHalf;
    private final SortedMap<String, String> parameters = new TreeMap<>();
    private final List<Trace.Event> events = new ArrayList<>();
    private long leftOut;

    public Tracer(Clock clock, RandomGenerator random, InetAddress client) {
        this.clock = clock;
        this.client = client;
        startedAt = clock.micros();
        startNanos = clock.nanos();
        lowHalf = random.nextLong() >>> 2 | RANDOM_NODE;
    }

    public UUID id() {
        return idAt(0);
    }

    public void parameter(String name, String value) {
        parameters.put(name, clip(value));
    }

    public void note(String activity) {
        if (events.size() < MOST_EVENTS) {
            add(activity);
        } else {
            leftOut++;
        }
    }

    /** Ends the trace with a last step, which is never left out. */
    public Trace finish(String request, String outcome) {
        if (leftOut > 0) {
            add(leftOut + " more steps are left out");
        }
        add(outcome);
        return new Trace(id(), client, request, new TreeMap<>(parameters), startedAt, elapsed(), List.copyOf(events));
    }

    private void add(String activity) {
        int elapsed = elapsed();
        // The count keeps steps of the same microsecond apart and in order.
        events.add(
                new Trace.Event(idAt((long) elapsed * TICKS_PER_MICRO + events.size() + 1), clip(activity), elapsed));
    }

    private int elapsed() {
        return (int) Math.min((clock.nanos() - startNanos) / 1000, Integer.MAX_VALUE);
    }

    private UUID idAt(long ticks) {
        return new UUID(Uuids.highHalfAt(Uuids.TICKS_BEFORE_1970 + startedAt * TICKS_PER_MICRO + ticks), lowHalf);
    }

    private static String clip(String text) {
        return text.length() <= LONGEST_TEXT
                ? text
                : text.substring(0, text.offsetByCodePoints(LONGEST_TEXT + 1, -1)) + "...";
    }
}
