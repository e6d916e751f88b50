package dev.ringfort.core.sim;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Link;
import dev.ringfort.core.port.Loop;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/** One end of a link, and the frames that are on their way from it. */
public final class SimulatedLink implements Link {
    private static final long LEAST_DELAY_NANOS = 50_000;
    private static final long MOST_DELAY_NANOS = 500_000;
    private static final long RETRANSMIT_NANOS = 200_000_000;

    /** A closed end tries less and less often, and then gives up, as TCP does. */
    private static final int MOST_BACKOFFS = 9;

    private static final Listener DEAF = new Listener() {
        @Override
        public void received(Bytes frame) {}

        @Override
        public void closed(String reason) {}
    };

    private record InFlight(long due, int bytes, Runnable arrival) {}

    private final SimulatedNetwork network;
    private final Simulation simulation;
    private final SimulatedNetwork.Host host;
    private final Loop loop;
    private final InetAddress peer;
    private final LongAdder bytesSent;
    private final Deque<InFlight> inFlight = new ArrayDeque<>();
    private Listener listener;
    private SimulatedLink other;
    private SimulatedLink echo;
    private Bytes greeting;
    private long backlog;
    private long stalledUntil;
    private long lagNanos;
    private int backoffs;
    private boolean calling;
    private boolean closed;
    private boolean abandoned;
    private boolean reading = true;

    SimulatedLink(SimulatedNetwork network, SimulatedNetwork.Host host, Loop loop, InetAddress peer) {
        this.network = network;
        this.simulation = network.simulation;
        this.host = host;
        this.loop = loop;
        this.peer = peer;
        this.bytesSent = network.meter(host.address(), peer);
        host.ends.add(this);
    }

    public InetAddress from() {
        return host.address();
    }

    public InetAddress to() {
        return peer;
    }

    /** Whether this end made the link. */
    public boolean isCalling() {
        return calling;
    }

    public SimulatedLink farEnd() {
        return other;
    }

    /** Holds up what this end sends. Links made later, also between the same nodes, overtake it. */
    public void stall(Duration duration) {
        stalledUntil = simulation.nanos() + duration.toNanos();
    }

    /** Breaks the link and loses what this end has in flight. The other end finds out when it next sends. */
    public void reset() {
        if (!closed) {
            abandon();
            loop.execute(() -> listener.closed("connection reset"));
        }
    }

    /**
     * If this end made the link, opens a second one that repeats its handshake and, so much later, each frame from now
     * on. The peer thus gets every call twice, and its second answers go nowhere.
     */
    public void startEcho(Duration lag) {
        if (calling && !closed && greeting != null && echo == null) {
            echo = new SimulatedLink(network, host, loop, peer);
            echo.call(DEAF);
            echo.calling = false;
            echo.lagNanos = lag.toNanos();
            echo.send(greeting);
        }
    }

    public void stopEcho() {
        if (echo != null) {
            echo.close();
            echo = null;
        }
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public void send(Bytes frame) {
        if (closed) {
            return;
        }
        Bytes copy = Bytes.wrap(frame.toArray());
        if (greeting == null) {
            greeting = copy;
        }
        bytesSent.add(copy.length());
        transmit(copy.length(), () -> toOther(() -> other.receive(copy)));
        if (echo != null) {
            echo.send(copy);
        }
    }

    @Override
    public long backlog() {
        return backlog;
    }

    @Override
    public void setReading(boolean now) {
        reading = now;
    }

    @Override
    public void close() {
        if (!closed) {
            shut();
            transmit(0, () -> toOther(() -> other.broken("closed by the peer")));
        }
    }

    void call(Listener caller) {
        listener = caller;
        calling = true;
        transmit(0, () -> network.knock(this));
    }

    void accept(SimulatedLink caller, Function<Link, Listener> acceptor) {
        other = caller;
        caller.other = this;
        listener = DEAF;
        deliver(() -> listener = acceptor.apply(this));
    }

    void fail(String reason) {
        deliver(() -> broken(reason));
    }

    /** Ends without a word to the peer. */
    void abandon() {
        shut();
        abandoned = true;
    }

    private void shut() {
        closed = true;
        host.ends.remove(this);
        stopEcho();
    }

    /** A frame ends with its own checksum, so a second one over all of it would tell little. */
    private void receive(Bytes frame) {
        simulation.witness(frame.slice(0, frame.length() / 2).crc32c() * 31L + frame.length());
        listener.received(frame);
    }

    private void broken(String reason) {
        shut();
        listener.closed(reason);
    }

    private void toOther(Runnable event) {
        if (other != null && other.abandoned) {
            fail("connection reset by the peer");
        } else if (other != null) {
            other.deliver(event);
        }
    }

    private void deliver(Runnable event) {
        loop.execute(() -> {
            if (!closed) {
                event.run();
            }
        });
    }

    private void transmit(int bytes, Runnable arrival) {
        long due = simulation.nanos()
                + simulation.random().nextLong(LEAST_DELAY_NANOS, MOST_DELAY_NANOS)
                + network.latency(from(), peer)
                + lagNanos;
        backlog += bytes;
        inFlight.add(new InFlight(due, bytes, arrival));
        if (inFlight.size() == 1) {
            simulation.at(due, this::arrive);
        }
    }

    private void arrive() {
        if (abandoned) {
            inFlight.clear();
        } else if (simulation.nanos() < stalledUntil) {
            simulation.at(stalledUntil, this::arrive);
        } else if (network.isCut(from(), peer) || (other != null && !other.reading && !other.closed)) {
            retransmit();
        } else {
            InFlight first = inFlight.removeFirst();
            backlog -= first.bytes();
            if (!inFlight.isEmpty()) {
                simulation.at(inFlight.getFirst().due(), this::arrive);
            }
            first.arrival().run();
            // Only an end that has stopped reading waits for this, and the others would get it for every frame.
            if (!reading) {
                deliver(() -> listener.drained());
            }
        }
    }

    private void retransmit() {
        if (backoffs == MOST_BACKOFFS) {
            abandoned = true;
        }
        simulation.at(simulation.nanos() + (RETRANSMIT_NANOS << (closed ? backoffs++ : 0)), this::arrive);
    }
}
