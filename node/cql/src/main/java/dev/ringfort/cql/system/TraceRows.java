package dev.ringfort.cql.system;

import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.tracing.Trace;
import dev.ringfort.cql.tracing.Traces;
import java.util.List;

/** The rows of {@code system_traces.sessions} and {@code events}, for the requests that this node has coordinated. */
record TraceRows(Cluster cluster, Traces traces) {
    static final String KEYSPACE = "system_traces";

    private static final int TRACES_PER_PAGE = 100;

    /** Builds only the traces that one page can need, so that a lookup costs the same however many are kept. */
    Page page(Layout layout, Query query) {
        List<Trace> read = traces.readBy(query, TRACES_PER_PAGE);
        Bytes address = cluster.peer(cluster.self())
                .map(self -> Bytes.wrap(self.address().getAddress()))
                .orElse(null);
        var rows = new Rows(layout);
        for (Trace trace : read) {
            if (layout.clusteringColumns().isEmpty()) {
                rows.add(session(trace).bytes("coordinator", address));
            } else {
                trace.events().forEach(event -> rows.add(event(trace, event).bytes("source", address)));
            }
        }
        Page page = query.answerFrom(rows.toChunk());
        return page.end() != null || read.size() < TRACES_PER_PAGE
                ? page
                : new Page(
                        page.data(),
                        new Position(
                                Traces.keyOf(read.getLast()), query.direction().finish()));
    }

    private static Rows.Fields session(Trace trace) {
        return new Rows.Fields()
                .uuid("session_id", trace.id())
                .bytes("client", Bytes.wrap(trace.client().getAddress()))
                .text("command", "QUERY")
                .integer("coordinator_port", NodeRows.INTERNODE_PORT)
                .integer("duration", trace.duration())
                .map("parameters", trace.parameters())
                .text("request", trace.request())
                .bytes("started_at", Numbers.ofLong(Math.floorDiv(trace.startedAt(), 1000)));
    }

    private static Rows.Fields event(Trace trace, Trace.Event event) {
        return new Rows.Fields()
                .uuid("session_id", trace.id())
                .uuid("event_id", event.id())
                .text("activity", event.activity())
                .integer("source_elapsed", event.elapsed())
                .integer("source_port", NodeRows.INTERNODE_PORT)
                .text("thread", "coordinator");
    }
}
