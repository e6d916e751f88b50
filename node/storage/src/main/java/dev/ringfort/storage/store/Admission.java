package dev.ringfort.storage.store;

import dev.ringfort.core.port.Clock;
import dev.ringfort.storage.memtable.PagePool;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether the next writes go to the log now, later, or not at all. For the log's thread only. */
final class Admission {
    private static final Logger LOG = LoggerFactory.getLogger(Admission.class);
    private static final Duration WAIT_FOR_FLUSH = Duration.ofMillis(2);

    sealed interface Verdict {}

    record Admit() implements Verdict {}

    record Wait(Duration delay) implements Verdict {}

    record Refuse(String reason) implements Verdict {}

    private final StoreSettings settings;
    private final PagePool pool;
    private final Flusher flusher;
    private final Room room;
    private final Pace pace;
    private final Clock clock;
    private final Runnable freeSpace;
    private long notBefore;
    private boolean diskFull;

    /** @param freeSpace sets about emptying the memtables and the log */
    Admission(
            StoreSettings settings,
            PagePool pool,
            Flusher flusher,
            Room room,
            Pace pace,
            Clock clock,
            Runnable freeSpace) {
        this.settings = settings;
        this.pool = pool;
        this.flusher = flusher;
        this.room = room;
        this.pace = pace;
        this.clock = clock;
        this.freeSpace = freeSpace;
        notBefore = clock.nanos();
    }

    /** For a group of this size. It needs room in the log, and again with all unflushed writes in SSTables. */
    Verdict judge(long bytes) {
        Throwable flushFailure = flusher.failure();
        if (!hasRoomFor(bytes)) {
            boolean flushWillHelp = pool.usedBytes() > 0 && flushFailure == null;
            freeSpace.run();
            if (!hasRoomFor(bytes)) {
                return flushWillHelp ? new Wait(WAIT_FOR_FLUSH) : refuseForRoom();
            }
        }
        if (diskFull) {
            diskFull = false;
            LOG.info("The disk has room again, and writes resume");
        }
        if (pool.spareBytes() < 2 * settings.groupBytes()) {
            return flushFailure == null
                    ? new Wait(WAIT_FOR_FLUSH)
                    : new Refuse("the memtables are full and cannot be flushed: " + flushFailure.getMessage());
        }
        long now = clock.nanos();
        if (notBefore - now > 0) {
            return new Wait(Duration.ofNanos(notBefore - now));
        }
        pace.writeLimit().ifPresent(limit -> notBefore = now + TimeUnit.SECONDS.toNanos(bytes) / limit);
        return new Admit();
    }

    private boolean hasRoomFor(long bytes) {
        return room.isFreeFor(pool.usedBytes() + 2 * bytes);
    }

    private Verdict refuseForRoom() {
        String complaint = room.complaint();
        if (!diskFull) {
            diskFull = true;
            LOG.error("Writes are refused, because {}", complaint);
        }
        return new Refuse(complaint);
    }
}
