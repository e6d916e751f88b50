package dev.ringfort.storage.store;

import dev.ringfort.core.port.Disk;
import java.util.function.LongSupplier;

/**
 * The free space on the disk, and the reserve that writes must leave of it. The reserve is for what frees space again:
 * a compaction's next file, the manifest, and the metadata of a TRUNCATE or a DROP. Safe on any thread that may wait.
 */
final class Room {
    private static final long LEAST_RESERVE = 256 << 10;
    private static final long MOST_RESERVE = 1L << 30;

    private final Disk disk;
    private final StoreSettings settings;
    private final LongSupplier ownBytes;

    Room(Disk disk, StoreSettings settings, LongSupplier ownBytes) {
        this.disk = disk;
        this.settings = settings;
        this.ownBytes = ownBytes;
    }

    /** Whether so many more bytes would leave the reserve alone. */
    boolean isFreeFor(long bytes) {
        long free = free();
        return free - bytes >= reserve(free);
    }

    long spareBytes() {
        long free = free();
        return Math.max(0, free - reserve(free));
    }

    /** Whether a compaction may write another file, which it may take from the reserve. */
    boolean isFreeForFile(long bytes) {
        return free() >= 2 * bytes + LEAST_RESERVE / 4;
    }

    /** A merge of four runs holds on to five files more than it needs, which must fit the reserve. */
    long fileBytes(TableSettings table) {
        return Math.min(Math.min(settings.largestFile(), table.strategy().fileBytes()), reserve(free()) / 8);
    }

    /** The log is some twenty segments long, and the last cannot be freed, so a small disk has small ones. */
    int segmentBytes() {
        return (int) Math.min(settings.segmentBytes(), reserve(free()) / 4);
    }

    String complaint() {
        long free = free();
        return "the disk is full: %s has %d KiB of space left, too little for more data beside a reserve of %d KiB. Reads go on, and writes resume when there is room"
                .formatted(settings.folder(), free >> 10, reserve(free) >> 10);
    }

    private long free() {
        return disk.freeBytes(settings.folder());
    }

    private long reserve(long free) {
        return Math.clamp((free + ownBytes.getAsLong()) / 16, LEAST_RESERVE, MOST_RESERVE);
    }
}
