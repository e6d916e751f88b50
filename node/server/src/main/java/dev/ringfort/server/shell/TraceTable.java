package dev.ringfort.server.shell;

import com.datastax.oss.driver.api.core.cql.QueryTrace;
import com.datastax.oss.driver.api.core.cql.TraceEvent;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints a request's trace as a table of its steps. */
final class TraceTable {
    private static final List<String> HEADINGS = List.of("activity", "timestamp", "source", "source_elapsed");

    private TraceTable() {}

    static void print(QueryTrace trace, PrintWriter out) {
        Instant start = Instant.ofEpochMilli(trace.getStartedAt());
        List<List<String>> steps = new ArrayList<>();
        steps.add(step(trace.getRequestType(), start, trace.getCoordinatorAddress(), 0));
        for (TraceEvent event : trace.getEvents()) {
            steps.add(step(event.getActivity(), start, event.getSourceAddress(), event.getSourceElapsedMicros()));
        }
        steps.add(step("Request complete", start, trace.getCoordinatorAddress(), trace.getDurationMicros()));
        out.println();
        out.println("Tracing session: " + trace.getTracingId());
        new Grid(out, HEADINGS).print(steps);
    }

    private static List<String> step(
            @Nullable String activity, Instant start, @Nullable InetSocketAddress source, int elapsed) {
        return List.of(
                Values.show(activity),
                Values.show(start.plus(elapsed, ChronoUnit.MICROS)),
                Values.show(source == null ? null : source.getAddress()),
                Values.show(elapsed));
    }
}
