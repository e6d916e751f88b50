package dev.ringfort.cluster.handoff;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.coordination.Hints;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.replica.Floors;
import dev.ringfort.cluster.replica.WriteRequest;
import dev.ringfort.cluster.spool.Spool;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The hints for each replica, in a folder of its own. Past their bounds hints are dropped, and repair does their work. Safe on any thread. */
public final class HintStore implements Hints {
    private static final Logger LOG = LoggerFactory.getLogger(HintStore.class);
    private static final long MOST_WAITING_BYTES = 4 << 20;

    private final Disk disk;
    private final Path folder;
    private final Loop worker;
    private final Floors floors;
    private final SortedMap<HostId, Spool> spools = new TreeMap<>();
    private final Allowance allowance;
    private final Set<HostId> full = new HashSet<>();

    /** Waits for the disk. */
    public HintStore(Disk disk, Path folder, Loop worker, Floors floors) {
        this.disk = disk;
        this.folder = folder;
        this.worker = worker;
        this.floors = floors;
        for (Path path : disk.exists(folder) ? disk.list(folder) : List.<Path>of()) {
            String name = String.valueOf(path.getFileName());
            if (name.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
                spools.put(new HostId(UUID.fromString(name)), Spool.open(disk, path, worker));
            }
        }
        allowance = new Allowance(disk, folder, this::bytes);
    }

    @Override
    public CompletableFuture<Boolean> keep(HostId replica, WriteRequest write) {
        long since = floors.inFlight();
        if (write.origin().madeAt() < since || !hasRoomFor(replica)) {
            return completedFuture(false);
        }
        var out = new Encoder();
        write.mutation().encode(out);
        return spoolFor(replica).append(out.toBytes(), since).durable().handle((_, failure) -> failure == null);
    }

    public synchronized long bytes() {
        return spools.values().stream().mapToLong(Spool::bytes).sum();
    }

    /** The second from which the oldest hint may date. */
    public synchronized long oldest() {
        return spools.values().stream().mapToLong(Spool::oldest).min().orElse(Long.MAX_VALUE);
    }

    /** Throws away every hint kept so far. */
    public CompletableFuture<Void> discard() {
        return Futures.all(spools().values().stream()
                .map(spool -> spool.delete(spool.seal()))
                .toList());
    }

    synchronized SortedMap<HostId, Spool> spools() {
        return new TreeMap<>(spools);
    }

    /** Has the free space looked at again. */
    void review() {
        worker.execute(allowance::measure);
    }

    private synchronized Spool spoolFor(HostId replica) {
        return spools.computeIfAbsent(replica, _ -> new Spool(disk, folder.resolve(replica.toString()), worker));
    }

    /** A replica may have as much as is left, so those that are gone for good never take it all. */
    private synchronized boolean hasRoomFor(HostId replica) {
        long bytes = 0;
        long waiting = 0;
        for (Spool spool : spools.values()) {
            bytes += spool.bytes();
            waiting += spool.waitingBytes();
        }
        boolean fits = spoolFor(replica).bytes() < allowance.bytes() - bytes;
        if (fits) {
            full.remove(replica);
        } else if (full.add(replica)) {
            LOG.warn("No more hints are kept for {} for now; repair will bring it up to date", replica);
        }
        return fits && waiting < MOST_WAITING_BYTES;
    }
}
