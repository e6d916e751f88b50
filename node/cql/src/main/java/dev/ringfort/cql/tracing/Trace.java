package dev.ringfort.cql.tracing;

import java.net.InetAddress;
import java.util.List;
import java.util.SortedMap;
import java.util.UUID;

/**
 * What a coordinator did for one request.
 *
 * @param id a version 1 UUID
 * @param request the kind of request, in Cassandra's words
 * @param startedAt in microseconds since 1970
 * @param duration in microseconds
 */
public record Trace(
        UUID id,
        InetAddress client,
        String request,
        SortedMap<String, String> parameters,
        long startedAt,
        int duration,
        List<Event> events) {
    /**
     * One step.
     *
     * @param id a version 1 UUID, later than that of the step before
     * @param elapsed microseconds since the request began
     */
    public record Event(UUID id, String activity, int elapsed) {}
}
