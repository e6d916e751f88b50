package dev.ringfort.cluster.gossip;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.port.SealedFile;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/**
 * Finds out that this node's folder has been put back from an older copy. The folder has a serial number, which rises
 * after each event that the others rely on it never to forget. Nodes pass on the highest that they know of each. One that
 * knows a later number than a folder has is a witness that the folder went back.
 *
 * <p>Only the control loop may touch it.
 */
public final class Witnesses {
    private final SealedFile file;
    private final HostId self;
    private final Ports ports;
    private final Loop writer;
    private final SortedMap<HostId, Long> serials = new TreeMap<>();

    /** This node tells its own number only from here, so a crash never looks like a step back. */
    private SortedMap<HostId, Long> durable;

    /** The nodes that have had their chance to be a witness since the start. */
    private final Set<HostId> met = new HashSet<>();

    private long events;
    private boolean saving;

    /** Waits for the disk. */
    public Witnesses(Path path, HostId self, Ports ports) {
        this.file = new SealedFile(ports.disk(), path, "witnesses", 1);
        this.self = self;
        this.ports = ports;
        this.writer = ports.scheduler().newWorker("witnesses");
        serials.putAll(file.read(Witnesses::decode).orElse(Map.of()));
        durable = new TreeMap<>(serials);
        met.add(self);
    }

    /** For a heartbeat: the numbers of all nodes, or only of the two. */
    Map<HostId, Long> toTell(HostId peer, boolean all) {
        Map<HostId, Long> told = new TreeMap<>();
        if (all) {
            told.putAll(serials);
        }
        told.put(peer, serials.getOrDefault(peer, 0L));
        told.put(self, durable.getOrDefault(self, 0L));
        return told;
    }

    /** Takes in what a peer knows of the others, and gives whether it knows a later state of this folder. */
    boolean exposes(HostId peer, Map<HostId, Long> told) {
        told.forEach((node, serial) -> {
            if (!node.equals(self)) {
                serials.merge(node, serial, Math::max);
            }
        });
        boolean exposes = told.getOrDefault(self, 0L) > serials.getOrDefault(self, 0L);
        if (!exposes) {
            met.add(peer);
        }
        return exposes;
    }

    /** For a folder that counts as empty now. The clock takes it past whatever other witnesses know. */
    void overtake(Map<HostId, Long> told) {
        long known = Math.max(told.getOrDefault(self, 0L), serials.getOrDefault(self, 0L));
        serials.put(self, Math.max(known + 1, ports.clock().micros()));
    }

    /**
     * Called at every round of gossip. The number rises only once every full member has been met, so that an old folder cannot
     * catch up by running without its witnesses. Until then nothing is purged either.
     *
     * @param eventsSoFar changes whenever the number has to rise
     */
    void review(long eventsSoFar, List<HostId> fullMembers) {
        if (eventsSoFar != events && met.containsAll(fullMembers)) {
            events = eventsSoFar;
            overtake(Map.of());
        }
        if (!saving && !serials.equals(durable)) {
            save();
        }
    }

    static void encode(Map<HostId, Long> serials, Encoder out) {
        out.list(serials.entrySet(), (each, to) -> {
            each.getKey().encode(to);
            to.varint(each.getValue());
        });
    }

    static Map<HostId, Long> decode(Decoder in) {
        SortedMap<HostId, Long> serials = new TreeMap<>();
        in.list(from -> Map.entry(HostId.decode(from), from.varint()))
                .forEach(each -> serials.put(each.getKey(), each.getValue()));
        return serials;
    }

    private void save() {
        saving = true;
        var saved = new TreeMap<>(serials);
        Futures.then(
                CompletableFuture.runAsync(() -> file.write(out -> encode(saved, out)), writer)
                        .whenCompleteAsync(
                                (_, _) -> saving = false, ports.scheduler().controlLoop()),
                _ -> durable = saved,
                failure -> LoggerFactory.getLogger(Witnesses.class)
                        .debug("The serial numbers will be saved later: {}", failure.getMessage()));
    }
}
