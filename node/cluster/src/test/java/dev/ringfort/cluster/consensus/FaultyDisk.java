package dev.ringfort.cluster.consensus;

import dev.ringfort.core.port.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** A disk that, when told to, fails one of its next writes and every one after it until it is mended. */
final class FaultyDisk implements Disk {
    private final Disk disk;
    private final Runnable onFailure;
    private long writesLeft = Long.MAX_VALUE;

    FaultyDisk(Disk disk, Runnable onFailure) {
        this.disk = disk;
        this.onFailure = onFailure;
    }

    void failAfter(int writes) {
        writesLeft = writes;
    }

    void mend() {
        writesLeft = Long.MAX_VALUE;
    }

    private void write() {
        if (writesLeft-- <= 0) {
            onFailure.run();
            throw new UncheckedIOException(new IOException("the disk failed"));
        }
    }

    @Override
    public File create(Path path) {
        write();
        return disk.create(path);
    }

    @Override
    public void rename(Path from, Path to) {
        write();
        disk.rename(from, to);
    }

    @Override
    public void delete(Path path) {
        write();
        disk.delete(path);
    }

    @Override
    public void syncFolder(Path folder) {
        write();
        disk.syncFolder(folder);
    }

    @Override
    public File open(Path path) {
        return disk.open(path);
    }

    @Override
    public boolean exists(Path path) {
        return disk.exists(path);
    }

    @Override
    public List<Path> list(Path folder) {
        return disk.list(folder);
    }

    @Override
    public void createFolder(Path folder) {
        disk.createFolder(folder);
    }

    @Override
    public long freeBytes(Path folder) {
        return disk.freeBytes(folder);
    }
}
