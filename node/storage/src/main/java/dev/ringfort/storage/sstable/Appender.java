package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Disk;

/** Writes a file from its start to its end. For one thread. */
final class Appender {
    /** The JDK stages each write in native memory that the thread then keeps. */
    private static final int LARGEST_WRITE = 512 << 10;

    /** Syncing as it goes keeps a long file from holding up the commit log's syncs at its end. */
    private static final int SYNC_BYTES = 8 << 20;

    private final Disk.File file;
    private long written;
    private long synced;

    Appender(Disk.File file) {
        this.file = file;
    }

    long written() {
        return written;
    }

    void add(Bytes bytes) {
        for (int done = 0; done < bytes.length(); done += LARGEST_WRITE) {
            file.write(
                    written + done,
                    bytes.slice(done, Math.min(bytes.length(), done + LARGEST_WRITE))
                            .asBuffer());
        }
        written += bytes.length();
        if (written - synced >= SYNC_BYTES) {
            file.sync();
            synced = written;
        }
    }
}
