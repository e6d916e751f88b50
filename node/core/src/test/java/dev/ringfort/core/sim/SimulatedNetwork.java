package dev.ringfort.core.sim;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Link;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Network;
import dev.ringfort.core.port.Scheduler;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Links that behave like TCP: frames arrive whole and in order after a random delay, and wait for as long as the way is
 * cut. Every delivery goes into the simulation's trace.
 */
public final class SimulatedNetwork {
    private static final long LEAST_DELAY_NANOS = 50_000;
    private static final long MOST_DELAY_NANOS = 500_000;
    private static final long RETRANSMIT_NANOS = 200_000_000;

    private final Simulation simulation;
    private final Map<InetAddress, Host> hosts = new LinkedHashMap<>();
    private final Map<String, Supplier<List<InetAddress>>> names = new HashMap<>();
    private final Map<List<InetAddress>, Long> bytesSent = new HashMap<>();
    private BiPredicate<InetAddress, InetAddress> cut = (_, _) -> false;

    public SimulatedNetwork(Simulation simulation) {
        this.simulation = simulation;
    }

    /** The network as one run of one process sees it. */
    public Host attach(InetAddress address, Scheduler scheduler) {
        var host = new Host(address, scheduler);
        hosts.put(address, host);
        return host;
    }

    public void name(String name, Supplier<List<InetAddress>> addresses) {
        names.put(name, addresses);
    }

    /** Holds up, from now on, whatever goes from the first address to the second if the predicate says so. */
    public void cut(BiPredicate<InetAddress, InetAddress> blocked) {
        cut = blocked;
    }

    public void heal() {
        cut((_, _) -> false);
    }

    public long bytesSent(InetAddress from, InetAddress to) {
        return bytesSent.getOrDefault(List.of(from, to), 0L);
    }

    public final class Host implements Network {
        private final InetAddress address;
        private final Scheduler scheduler;
        private final Set<End> ends = new LinkedHashSet<>();
        private Function<Link, Link.Listener> acceptor;

        private Host(InetAddress address, Scheduler scheduler) {
            this.address = address;
            this.scheduler = scheduler;
        }

        /** The process has ended: its links close and its port refuses new ones. */
        public void detach() {
            hosts.remove(address, this);
            List.copyOf(ends).forEach(End::close);
        }

        @Override
        public InetAddress address() {
            return address;
        }

        @Override
        public void listen(Function<Link, Link.Listener> accept) {
            acceptor = accept;
        }

        @Override
        public Link connect(Loop loop, InetAddress peer, Link.Listener listener) {
            var caller = new End(this, loop, peer);
            caller.listener = listener;
            caller.transmit(0, () -> {
                Host callee = hosts.get(peer);
                if (callee == null || callee.acceptor == null) {
                    caller.deliver(() -> caller.broken("connection refused"));
                } else {
                    callee.accept(caller);
                }
            });
            return caller;
        }

        @Override
        public List<InetAddress> resolve(String host) {
            return names.containsKey(host) ? names.get(host).get() : List.of(InetAddress.ofLiteral(host));
        }

        private void accept(End caller) {
            List<Loop> loops = scheduler.requestLoops();
            var end = new End(this, loops.get(simulation.random().nextInt(loops.size())), caller.host.address);
            end.other = caller;
            caller.other = end;
            end.deliver(() -> end.listener = acceptor.apply(end));
        }
    }

    private record InFlight(long due, int bytes, Runnable arrival) {}

    private final class End implements Link {
        private final Host host;
        private final Loop loop;
        private final InetAddress peer;
        private final Deque<InFlight> inFlight = new ArrayDeque<>();
        private Listener listener;
        private End other;
        private long backlog;
        private boolean closed;
        private boolean reading = true;

        End(Host host, Loop loop, InetAddress peer) {
            this.host = host;
            this.loop = loop;
            this.peer = peer;
            host.ends.add(this);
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
            bytesSent.merge(List.of(host.address, peer), (long) copy.length(), Long::sum);
            transmit(
                    copy.length(),
                    () -> toOther(end -> {
                        simulation.record(host.address + " > " + peer + " " + copy.length() + " " + copy.crc32c());
                        end.listener.received(copy);
                    }));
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
                closed = true;
                host.ends.remove(this);
                transmit(0, () -> toOther(end -> end.broken("closed by the peer")));
            }
        }

        private void broken(String reason) {
            closed = true;
            host.ends.remove(this);
            listener.closed(reason);
        }

        private void toOther(Consumer<End> event) {
            if (other != null) {
                other.deliver(() -> event.accept(other));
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
            long due = simulation.nanos() + simulation.random().nextLong(LEAST_DELAY_NANOS, MOST_DELAY_NANOS);
            backlog += bytes;
            inFlight.add(new InFlight(due, bytes, arrival));
            if (inFlight.size() == 1) {
                simulation.at(due, this::arrive);
            }
        }

        private void arrive() {
            if (cut.test(host.address, peer) || (other != null && !other.reading && !other.closed)) {
                simulation.at(simulation.nanos() + RETRANSMIT_NANOS, this::arrive);
                return;
            }
            InFlight first = inFlight.removeFirst();
            backlog -= first.bytes();
            if (!inFlight.isEmpty()) {
                simulation.at(inFlight.getFirst().due(), this::arrive);
            }
            first.arrival().run();
            deliver(() -> listener.drained());
        }
    }
}
