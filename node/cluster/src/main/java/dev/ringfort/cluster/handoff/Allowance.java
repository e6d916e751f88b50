package dev.ringfort.cluster.handoff;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.port.Disk;
import java.nio.file.Path;
import java.util.function.LongSupplier;

/** How much of the disk some spools may take: a tenth of its free space, so they never fill it. Safe on any thread. */
final class Allowance {
    private static final long MOST_BYTES = 1L << 30;
    private static final int SHARE_OF_DISK = 10;

    private final Disk disk;
    private final Path dataFolder;
    private final LongSupplier taken;
    private volatile long bytes;

    /** Waits for the disk. */
    Allowance(Disk disk, Path spoolFolder, LongSupplier taken) {
        this.disk = disk;
        this.dataFolder = requireNonNull(spoolFolder.getParent());
        this.taken = taken;
        measure();
    }

    long bytes() {
        return bytes;
    }

    /** Waits for the disk. */
    void measure() {
        bytes = Math.min(MOST_BYTES, (disk.freeBytes(dataFolder) + taken.getAsLong()) / SHARE_OF_DISK);
    }
}
