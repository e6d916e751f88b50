package dev.ringfort.cluster.sim.world;

import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.sim.SimulatedLink;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** The distances between datacenters, and the cuts and delays in force, of which any number may overlap. */
public final class Wires {
    /** Applies to what goes from the first machine to the second. */
    public interface Way {
        boolean includes(Machine from, Machine to);
    }

    private record Delay(Way way, LongSupplier nanos) {}

    private final SimulatedCluster cluster;
    private final long farNanos;
    private final Map<InetAddress, Machine> lastHolders = new HashMap<>();
    private final List<Way> cuts = new ArrayList<>();
    private final List<Delay> delays = new ArrayList<>();

    Wires(SimulatedCluster cluster, Duration betweenDatacenters) {
        this.cluster = cluster;
        this.farNanos = betweenDatacenters.toNanos();
        cluster.network().cut(this::isCut);
        cluster.network().delay(this::latency);
    }

    /** Returns what undoes it. */
    public Runnable cut(Way way) {
        cuts.add(way);
        return () -> cuts.remove(way);
    }

    /** Returns what undoes it. */
    public Runnable delay(Way way, LongSupplier nanos) {
        var delay = new Delay(way, nanos);
        delays.add(delay);
        return () -> delays.remove(delay);
    }

    public List<SimulatedLink> links(Way way) {
        return cluster.network().links().stream()
                .filter(link -> runs(way, link.from(), link.to()))
                .toList();
    }

    /** To be called when a machine has a new address. */
    public void readdress() {
        cluster.machines().forEach(machine -> lastHolders.put(machine.address(), machine));
    }

    private boolean isCut(InetAddress from, InetAddress to) {
        for (Way way : cuts) {
            if (runs(way, from, to)) {
                return true;
            }
        }
        return false;
    }

    private long latency(InetAddress from, InetAddress to) {
        long nanos = runs((a, b) -> !a.datacenter().equals(b.datacenter()), from, to) ? farNanos : 0;
        for (Delay delay : delays) {
            nanos += runs(delay.way(), from, to) ? delay.nanos().getAsLong() : 0;
        }
        return nanos;
    }

    private boolean runs(Way way, InetAddress from, InetAddress to) {
        Machine sender = lastHolders.get(from);
        Machine receiver = lastHolders.get(to);
        return sender != null && receiver != null && way.includes(sender, receiver);
    }
}
