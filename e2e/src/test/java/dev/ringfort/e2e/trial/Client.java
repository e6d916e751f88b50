package dev.ringfort.e2e.trial;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import dev.ringfort.e2e.wire.Wire;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Keeps many requests in flight on one connection. It is for one thread, which also runs the callbacks, inside
 * {@link #send} and {@link #drain}; so what they touch needs no lock.
 */
final class Client implements AutoCloseable {
    static final String KEYSPACE = "trial";

    /** A request counts as its statements, but as 1/32 of the window at most. */
    private static final int WINDOW = 256;

    private static final int MOST_WEIGHT = WINDOW / 32;
    private static final int SECONDS_TO_ANSWER = 120;

    private record Arrival(Request request, Reply reply, Consumer<Reply> callback) {}

    private final Wire wire;
    private final Map<String, Prepared> prepared = new HashMap<>();
    private final BlockingQueue<Arrival> arrivals = new LinkedBlockingQueue<>();
    private int inFlight;

    Client(Wire wire) {
        this.wire = wire;
    }

    void createKeyspace(int replicas) {
        execute("CREATE KEYSPACE %s WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': %d}"
                .formatted(KEYSPACE, replicas));
    }

    /** Runs a statement that must succeed, without preparing it. */
    void execute(String cql) {
        var _ = call(new Query(cql), cql);
        // A change of the schema may end what was prepared.
        prepared.clear();
    }

    /** Waits only for room in the window. */
    void send(Request request, Consumer<Reply> callback) {
        while (inFlight >= WINDOW) {
            takeArrival();
        }
        submit(request, callback);
    }

    /** Sends a read, and then asks for each further page. The callback gets every page, or the failure that ends them. */
    void page(Request request, Consumer<Reply> callback) {
        send(request, reply -> onPage(request, reply, callback));
    }

    /** Waits until every callback has run. */
    void drain() {
        while (inFlight > 0) {
            takeArrival();
        }
    }

    @Override
    public void close() {
        wire.close();
    }

    private void onPage(Request request, Reply reply, Consumer<Reply> callback) {
        if (reply instanceof Reply.Done(var _, ByteBuffer state) && state != null) {
            submit(request.from(state), next -> onPage(request, next, callback));
        }
        callback.accept(reply);
    }

    private void submit(Request request, Consumer<Reply> callback) {
        Prepared statement = prepared.computeIfAbsent(request.cql(), cql -> (Prepared) call(new Prepare(cql), cql));
        inFlight += weight(request);
        var _ = wire.submit(request.message(statement))
                .whenComplete((message, failure) -> arrivals.add(new Arrival(
                        request, failure == null ? Reply.of(message) : new Reply.Lost(failure.toString()), callback)));
    }

    private void takeArrival() {
        Arrival arrival;
        try {
            arrival = arrivals.poll(SECONDS_TO_ANSWER, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
        if (arrival == null) {
            throw new Violation("no request has been answered for %d s", SECONDS_TO_ANSWER);
        }
        inFlight -= weight(arrival.request());
        if (arrival.reply() instanceof Reply.Refused refused
                && refused.code() == ProtocolConstants.ErrorCode.UNPREPARED) {
            prepared.remove(arrival.request().cql());
            submit(arrival.request(), arrival.callback());
        } else {
            arrival.callback().accept(arrival.reply());
        }
    }

    private Message call(Message request, String cql) {
        try {
            Message answer = wire.send(request);
            var _ = Reply.of(answer).orViolation(cql);
            return answer;
        } catch (CompletionException e) {
            throw new Violation("%s got no answer: %s", cql, e.getCause());
        }
    }

    private static int weight(Request request) {
        return Math.min(request.bindings().size(), MOST_WEIGHT);
    }
}
