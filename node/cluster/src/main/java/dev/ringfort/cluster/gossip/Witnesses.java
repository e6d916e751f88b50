package dev.ringfort.cluster.gossip;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.port.SealedFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out that this node's folder has been put back from an older copy. The folder has a serial number, which rises
 * after each event that the others rely on it never to forget. Nodes tell each other theirs, and remember what they are
 * told. A peer that knows a later number than the folder has told it is a witness that the folder went back.
 *
 * <p>Only the control loop may touch it.
 */
public final class Witnesses {
    private static final Logger LOG = LoggerFactory.getLogger(Witnesses.class);

    /**
     * What has passed between two nodes, as one of them knows it.
     *
     * @param told its own serial number, as the other may know it
     * @param heard the other's
     */
    record Serials(long told, long heard) {
        static final Serials NONE = new Serials(0, 0);

        void encode(Encoder out) {
            out.varint(told).varint(heard);
        }

        static Serials decode(Decoder in) {
            return new Serials(in.varint(), in.varint());
        }
    }

    private final SealedFile file;
    private final Ports ports;
    private final Loop writer;

    private final SortedMap<HostId, Serials> current = new TreeMap<>();

    /** Only this is told, so a crash never looks like a step back. */
    private Map<HostId, Serials> durable;

    private long serial;
    private long events;
    private boolean saving;
    private CompletableFuture<Void> startingOver = Futures.done();

    /** Waits for the disk. */
    public Witnesses(Path path, Ports ports) {
        this.file = new SealedFile(ports.disk(), path, "witnesses", 1);
        this.ports = ports;
        this.writer = ports.scheduler().newWorker("witnesses");

        file.read(in -> in.list(from -> Map.entry(HostId.decode(from), Serials.decode(from))))
                .ifPresent(stored -> stored.forEach(each -> current.put(each.getKey(), each.getValue())));
        durable = new TreeMap<>(current);
        serial = current.values().stream().mapToLong(Serials::told).max().orElse(0);
    }

    Serials with(HostId peer) {
        return durable.getOrDefault(peer, Serials.NONE);
    }

    /** Completes, on the control loop, once this node may deal with the peer: at once, or when it has started over. */
    CompletableFuture<Void> hear(HostId peer, Serials theirs, Supplier<CompletableFuture<Void>> startOver) {
        Serials own = current.getOrDefault(peer, Serials.NONE);
        current.put(peer, new Serials(own.told(), Math.max(own.heard(), theirs.told())));
        if (theirs.heard() <= own.told()) {
            return Futures.done();
        }
        if (startingOver.isDone()) {
            LOG.error("This node's folder is an older copy: node {} has known a later state of it", peer);
            startingOver = startOver
                    .get()
                    .thenRunAsync(
                            () -> overtake(theirs.heard()), ports.scheduler().controlLoop());
        }
        return startingOver.copy();
    }

    /**
     * Called at every round of gossip. A peer that is down is told nothing, so that a folder cannot catch up with what
     * that peer knows by running without it.
     *
     * @param eventsSoFar changes whenever the serial number has to rise
     */
    void review(long eventsSoFar, List<Peer> peers) {
        if (eventsSoFar != events) {
            events = eventsSoFar;
            raise(serial);
        }
        peers.stream().filter(Peer::up).forEach(peer -> tell(peer.id()));
        if (!saving && !current.equals(durable)) {
            save();
        }
    }

    private void overtake(long known) {
        raise(known);
        List.copyOf(current.keySet()).forEach(this::tell);
    }

    /** The clock takes it past whatever other witnesses know, so that one step back is dealt with once. */
    private void raise(long past) {
        serial = Math.max(Math.max(serial, past) + 1, ports.clock().micros());
    }

    private void tell(HostId peer) {
        current.put(
                peer,
                new Serials(serial, current.getOrDefault(peer, Serials.NONE).heard()));
    }

    private void save() {
        saving = true;
        var saved = new TreeMap<>(current);
        Futures.then(
                CompletableFuture.runAsync(() -> write(saved), writer)
                        .whenCompleteAsync(
                                (_, _) -> saving = false, ports.scheduler().controlLoop()),
                _ -> durable = saved,
                failure -> LOG.debug("The serial numbers will be saved later: {}", failure.getMessage()));
    }

    private void write(Map<HostId, Serials> all) {
        file.write(out -> out.list(all.entrySet(), (each, to) -> {
            each.getKey().encode(to);
            each.getValue().encode(to);
        }));
    }
}
