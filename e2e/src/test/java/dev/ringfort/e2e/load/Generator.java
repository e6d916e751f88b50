package dev.ringfort.e2e.load;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import dev.ringfort.admin.Ports;
import dev.ringfort.e2e.wire.Wire;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Sends requests to all servers in turn, whatever their keys. For one thread. */
public final class Generator implements AutoCloseable {
    private static final int CONNECTIONS = 6;
    private static final int IN_FLIGHT = 256;
    private static final long PACE_NANOS = 100_000;
    private static final long PATIENCE_NANOS = Duration.ofMinutes(1).toNanos();

    /** Decides what is sent when. */
    private interface Script {
        /** Null if no request is due. */
        @Nullable
        Request next(long sent, Round round, long now);
    }

    private final Tables tables;
    private final RandomGenerator random;
    private final Selector selector = Selector.open();
    private final List<Pipe> pipes = new ArrayList<>();

    /** The tables must exist. */
    public Generator(List<InetAddress> servers, Tables tables, RandomGenerator random) throws IOException {
        this.tables = tables;
        this.random = random;
        List<Map<Operation, byte[]>> ids = servers.stream().map(this::prepare).toList();
        for (int i = 0; i < CONNECTIONS; i++) {
            int server = i % servers.size();
            pipes.add(new Pipe(new InetSocketAddress(servers.get(server), Ports.CQL), ids.get(server), selector));
        }
    }

    /** Writes every row of both tables once. */
    public Round load(Tables content) throws IOException {
        long count = 2L * content.rows();
        return run(
                content,
                false,
                (sent, _) -> sent == count,
                (sent, round, now) -> sent - round.answers() < IN_FLIGHT
                        ? new Request(sent % 2 == 0 ? Operation.WRITE : Operation.APPEND, (int) (sent / 2), now)
                        : null);
    }

    /** Sends a request whenever another has been answered. */
    public Round flatOut(Workload workload, double seconds) throws IOException {
        long end = System.nanoTime() + (long) (seconds * 1e9);
        return run(
                tables,
                false,
                (_, now) -> now - end >= 0,
                (sent, round, now) ->
                        sent - round.answers() < IN_FLIGHT ? workload.next(tables.rows(), random, now) : null);
    }

    /** Latency counts from when a request was due, so a stall counts against all that it holds up. */
    public Round paced(Workload workload, double seconds, double perSecond) throws IOException {
        return run(tables, true, (sent, _) -> (double) sent >= seconds * perSecond, (sent, round, now) -> {
            long due = round.start() + (long) ((double) sent * 1e9 / perSecond);
            return now - due >= 0 ? workload.next(tables.rows(), random, due) : null;
        });
    }

    @Override
    public void close() throws IOException {
        for (Pipe pipe : pipes) {
            pipe.close();
        }
        selector.close();
    }

    private interface Ending {
        boolean isReached(long sent, long now);
    }

    private Round run(Tables content, boolean paced, Ending ending, Script script) throws IOException {
        var round = new Round();
        long sent = 0;
        for (long now = round.start();
                round.answers() < sent || !ending.isReached(sent, now);
                now = System.nanoTime()) {
            while (!ending.isReached(sent, now) && pipeFor(sent).hasRoom()) {
                Request request = script.next(sent, round, now);
                if (request == null) {
                    break;
                }
                pipeFor(sent++).add(request, content);
            }
            exchange(content, round, paced);
            if (now - round.lastAnswer() > PATIENCE_NANOS) {
                throw new IOException("no request has been answered for a minute");
            }
        }
        return round;
    }

    private void exchange(Tables content, Round round, boolean paced) throws IOException {
        for (Pipe pipe : pipes) {
            pipe.flush();
        }
        // A selector cannot wait for less than a millisecond.
        if ((paced ? selector.selectNow() : selector.select(10)) == 0) {
            LockSupport.parkNanos(PACE_NANOS);
        }
        for (SelectionKey ready : selector.selectedKeys()) {
            ((Pipe) ready.attachment()).receive(content, round);
        }
        selector.selectedKeys().clear();
    }

    private Pipe pipeFor(long request) {
        return pipes.get((int) (request % CONNECTIONS));
    }

    private Map<Operation, byte[]> prepare(InetAddress server) {
        Map<Operation, byte[]> ids = new EnumMap<>(Operation.class);
        try (var wire = new Wire(server)) {
            for (Operation operation : tables.operations()) {
                Message answer = wire.send(new Prepare(tables.cql(operation)));
                if (!(answer instanceof Prepared prepared)) {
                    throw new IllegalStateException(
                            server + " cannot prepare " + tables.cql(operation) + ": " + answer);
                }
                ids.put(operation, prepared.preparedQueryId);
            }
        }
        return ids;
    }
}
