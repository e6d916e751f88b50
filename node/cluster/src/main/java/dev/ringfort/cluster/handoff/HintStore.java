package dev.ringfort.cluster.handoff;

import static java.util.Objects.requireNonNull;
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
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The hints for each replica, in a folder of its own. Past their bounds hints are dropped, and repair does their work. Safe on any thread. */
public final class HintStore implements Hints {
    private static final Logger LOG = LoggerFactory.getLogger(HintStore.class);
    private static final long MOST_BYTES = 1L << 30;

    /** Hints take no more than one part in so many of the free space, so they never fill a disk. */
    private static final int SHARE_OF_DISK = 10;

    private static final long MOST_WAITING_BYTES = 4 << 20;

    private final Disk disk;
    private final Path folder;
    private final Loop worker;
    private final Floors floors;
    private final SortedMap<HostId, Spool> spools = new TreeMap<>();
    private long freeBytes;
    private boolean full;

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
        measureRoom();
    }

    @Override
    public CompletableFuture<Boolean> keep(HostId replica, WriteRequest write) {
        long since = floors.inFlight();
        if (write.origin().madeAt() < since || !hasRoom()) {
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
        worker.execute(this::measureRoom);
    }

    private void measureRoom() {
        long free = disk.freeBytes(requireNonNull(folder.getParent()));
        synchronized (this) {
            freeBytes = free + bytes();
        }
    }

    private synchronized Spool spoolFor(HostId replica) {
        return spools.computeIfAbsent(replica, _ -> new Spool(disk, folder.resolve(replica.toString()), worker));
    }

    private synchronized boolean hasRoom() {
        long bytes = 0;
        long waiting = 0;
        for (Spool spool : spools.values()) {
            bytes += spool.bytes();
            waiting += spool.waitingBytes();
        }
        boolean wasFull = full;
        full = bytes >= Math.min(MOST_BYTES, freeBytes / SHARE_OF_DISK);
        if (full && !wasFull) {
            LOG.warn(
                    "Hints take {} bytes, and no more are kept for now; repair will bring the replicas up to date",
                    bytes);
        }
        return !full && waiting < MOST_WAITING_BYTES;
    }
}
