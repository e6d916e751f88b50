package dev.ringfort.core.sim;

import dev.ringfort.core.port.Link;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Network;
import dev.ringfort.core.port.Scheduler;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongBiFunction;

/**
 * Links that behave like TCP: frames arrive whole and in order after a random delay, and wait for as long as the way is
 * cut. So a frame is lost only with its link, and overtaken only by frames on other links.
 */
public final class SimulatedNetwork {
    final Simulation simulation;
    private final Map<InetAddress, Host> hosts = new LinkedHashMap<>();
    private final Set<InetAddress> silent = new HashSet<>();
    private final Map<String, Supplier<List<InetAddress>>> names = new HashMap<>();
    private final Map<List<InetAddress>, LongAdder> bytesSent = new HashMap<>();
    private BiPredicate<InetAddress, InetAddress> cut = (_, _) -> false;
    private ToLongBiFunction<InetAddress, InetAddress> latency = (_, _) -> 0;

    public SimulatedNetwork(Simulation simulation) {
        this.simulation = simulation;
    }

    /** The network as one run of one process sees it. */
    public Host attach(InetAddress address, Scheduler scheduler) {
        var host = new Host(address, scheduler);
        hosts.put(address, host);
        silent.remove(address);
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

    /** Adds so many nanoseconds to each frame that is sent from now on. */
    public void delay(ToLongBiFunction<InetAddress, InetAddress> nanos) {
        latency = nanos;
    }

    /** Both ends of every open link. */
    public List<SimulatedLink> links() {
        return hosts.values().stream().flatMap(host -> host.ends.stream()).toList();
    }

    public long bytesSent(InetAddress from, InetAddress to) {
        return meter(from, to).sum();
    }

    LongAdder meter(InetAddress from, InetAddress to) {
        return bytesSent.computeIfAbsent(List.of(from, to), _ -> new LongAdder());
    }

    boolean isCut(InetAddress from, InetAddress to) {
        return cut.test(from, to) || (!silent.isEmpty() && silent.contains(to));
    }

    long latency(InetAddress from, InetAddress to) {
        return latency.applyAsLong(from, to);
    }

    /** The caller's first packet has arrived. */
    void knock(SimulatedLink caller) {
        Host callee = hosts.get(caller.to());
        if (callee == null || callee.acceptor == null) {
            caller.fail("connection refused");
        } else {
            List<Loop> loops = callee.scheduler.requestLoops();
            Loop loop = loops.get(simulation.random().nextInt(loops.size()));
            new SimulatedLink(this, callee, loop, caller.from()).accept(caller, callee.acceptor);
        }
    }

    public final class Host implements Network {
        final Set<SimulatedLink> ends = new LinkedHashSet<>();
        private final InetAddress address;
        private final Scheduler scheduler;
        private Function<Link, Link.Listener> acceptor;
        private boolean ended;

        private Host(InetAddress address, Scheduler scheduler) {
            this.address = address;
            this.scheduler = scheduler;
        }

        /** The process has ended: its links close and its port refuses new ones. */
        public void detach() {
            ended = true;
            hosts.remove(address, this);
            List.copyOf(ends).forEach(SimulatedLink::close);
        }

        /** The machine is off: what it was sending is lost, and its address is silent until something has it again. */
        public void vanish() {
            List.copyOf(ends).forEach(SimulatedLink::abandon);
            detach();
            silent.add(address);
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
            var caller = new SimulatedLink(SimulatedNetwork.this, this, loop, peer);
            if (ended) {
                caller.abandon();
            } else {
                caller.call(listener);
            }
            return caller;
        }

        @Override
        public List<InetAddress> resolve(String host) {
            return names.containsKey(host) ? names.get(host).get() : List.of(InetAddress.ofLiteral(host));
        }
    }
}
