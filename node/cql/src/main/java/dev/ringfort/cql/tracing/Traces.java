package dev.ringfort.cql.tracing;

import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.type.Uuids;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A node's latest traces, within a bound on their memory: the oldest make room. Safe on any thread. */
public final class Traces {
    /** Estimates of what a trace holds besides its text. */
    private static final int BYTES_PER_TRACE = 512;

    private static final int BYTES_PER_TEXT = 128;

    private final long capacity;
    private final NavigableMap<PartitionKey, Trace> byKey = new TreeMap<>();
    private final Deque<Trace> oldestFirst = new ArrayDeque<>();
    private long bytes;

    public Traces(long capacity) {
        this.capacity = capacity;
    }

    /** The key under which both tables of {@code system_traces} show a trace. */
    public static PartitionKey keyOf(Trace trace) {
        return PartitionKey.of(Uuids.of(trace.id()));
    }

    public synchronized void add(Trace trace) {
        byKey.put(keyOf(trace), trace);
        oldestFirst.add(trace);
        bytes += sizeOf(trace);
        while (bytes > capacity && oldestFirst.size() > 1) {
            Trace oldest = oldestFirst.remove();
            byKey.remove(keyOf(oldest));
            bytes -= sizeOf(oldest);
        }
    }

    /** The first few traces that the query has yet to read, in the order of their keys. */
    public synchronized List<Trace> readBy(Query query, int most) {
        PartitionKey lowest = query.lowestKey();
        return byKey.tailMap(lowest, true).entrySet().stream()
                .dropWhile(entry -> entry.getKey().equals(lowest) && !query.reads(lowest))
                .takeWhile(entry -> query.reads(entry.getKey()))
                .limit(most)
                .map(Map.Entry::getValue)
                .toList();
    }

    private static long sizeOf(Trace trace) {
        return BYTES_PER_TRACE
                + Stream.concat(
                                trace.parameters().values().stream(),
                                trace.events().stream().map(Trace.Event::activity))
                        .mapToLong(text -> BYTES_PER_TEXT + 2L * text.length())
                        .sum();
    }
}
