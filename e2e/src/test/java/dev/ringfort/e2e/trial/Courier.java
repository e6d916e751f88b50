package dev.ringfort.e2e.trial;

import com.datastax.oss.protocol.internal.ProtocolConstants;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Gets idempotent requests answered while nodes come and go. It takes the nodes in turn as its coordinator, each time
 * on a new connection, and falls back on the first. For one thread, though any may read its counts.
 */
final class Courier implements AutoCloseable {
    private static final int SECONDS_WITH_A_COORDINATOR = 13;
    private static final int SECONDS_TO_RETRY = 60;
    private static final Set<Integer> WORTH_A_RETRY = Set.of(
            ProtocolConstants.ErrorCode.UNAVAILABLE,
            ProtocolConstants.ErrorCode.OVERLOADED,
            ProtocolConstants.ErrorCode.READ_TIMEOUT,
            ProtocolConstants.ErrorCode.WRITE_TIMEOUT,
            ProtocolConstants.ErrorCode.CAS_WRITE_UNKNOWN);

    /** @param sent runs from before the first attempt */
    record Answer(List<List<ByteBuffer>> rows, Stopwatch sent, boolean retried) {}

    /** A request, and what checks its answer. */
    record Errand(Request request, Consumer<Answer> check) {}

    final AtomicLong answers = new AtomicLong();
    final AtomicLong retries = new AtomicLong();
    final AtomicLong furtherPages = new AtomicLong();

    private final List<Node> nodes;
    private Client client;
    private Stopwatch connected = Stopwatch.start();
    private int turn;

    Courier(List<Node> nodes) {
        this.nodes = nodes;
        client = nodes.getFirst().connect();
    }

    /** Sends them all at once, and returns when each has been answered and checked. */
    void deliver(List<Errand> errands) {
        if (connected.seconds() > SECONDS_WITH_A_COORDINATOR) {
            turn++;
            connect(nodes.get(turn % nodes.size()));
        }
        var sent = Stopwatch.start();
        List<Errand> open = attempt(errands, sent, false);
        while (!open.isEmpty()) {
            retries.addAndGet(open.size());
            Stopwatch.pause(0.1);
            connect(nodes.getFirst());
            open = attempt(open, sent, true);
        }
    }

    @Override
    public void close() {
        client.close();
    }

    /** Returns the errands to try again. */
    private List<Errand> attempt(List<Errand> errands, Stopwatch sent, boolean retried) {
        var replies = new IdentityHashMap<Errand, Reply>();
        try {
            errands.forEach(
                    errand -> client.page(errand.request(), reply -> replies.merge(errand, reply, this::joined)));
            client.drain();
        } catch (Violation notPrepared) {
            errands.forEach(errand -> replies.put(errand, new Reply.Lost(notPrepared.getMessage())));
        }
        List<Errand> open = new ArrayList<>();
        for (Errand errand : errands) {
            Reply reply = replies.get(errand);
            if (isWorthARetry(reply) && sent.seconds() < SECONDS_TO_RETRY) {
                open.add(errand);
            } else {
                errand.check()
                        .accept(new Answer(
                                reply.orViolation(errand.request().cql()).rows(), sent, retried));
                answers.incrementAndGet();
            }
        }
        return open;
    }

    /** On a busy machine even a small answer can come in several pages. */
    private Reply joined(Reply earlier, Reply next) {
        furtherPages.incrementAndGet();
        return earlier instanceof Reply.Done start && next instanceof Reply.Done page
                ? new Reply.Done(
                        Stream.concat(start.rows().stream(), page.rows().stream())
                                .toList(),
                        page.pagingState())
                : next;
    }

    private static boolean isWorthARetry(Reply reply) {
        return reply instanceof Reply.Lost
                || (reply instanceof Reply.Refused refused && WORTH_A_RETRY.contains(refused.code()));
    }

    private void connect(Node node) {
        client.close();
        try {
            client = (node.isUp() ? node : nodes.getFirst()).connect();
        } catch (Violation stoppedMeanwhile) {
            client = nodes.getFirst().connect();
        }
        connected = Stopwatch.start();
    }
}
