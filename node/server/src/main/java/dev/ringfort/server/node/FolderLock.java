package dev.ringfort.server.node;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.core.port.LocalDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Keeps every other process out of a data folder. The system releases it however this one ends. */
public final class FolderLock implements AutoCloseable {
    /** It stays empty and is never deleted: two processes could otherwise lock two files of that name. */
    public static final String FILE = "lock";

    private final FileChannel channel;

    private FolderLock(FileChannel channel) {
        this.channel = channel;
    }

    /** Creates the folder if need be. Throws a {@link StartupException} if it cannot be written or is in use. */
    public static FolderLock take(Path folder) {
        FolderLock lock = new FolderLock(open(folder));
        try {
            if (!lock.acquire()) {
                lock.close();
                throw new StartupException("The data folder " + folder + " is in use by another Ringfort.");
            }
            return lock;
        } catch (IOException e) {
            lock.close();
            throw unusable(folder, e);
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean acquire() throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    private static FileChannel open(Path folder) {
        try {
            new LocalDisk().createFolder(folder);
            return FileChannel.open(folder.resolve(FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (UncheckedIOException e) {
            throw unusable(folder, requireNonNull(e.getCause()));
        } catch (IOException e) {
            throw unusable(folder, e);
        }
    }

    private static StartupException unusable(Path folder, IOException failure) {
        String cause = switch (failure) {
            case FileAlreadyExistsException e -> e.getFile() + " is not a folder";
            case AccessDeniedException e -> "no permission to write " + e.getFile();
            case FileSystemException e when e.getReason() == null -> "cannot create " + e.getFile();
            default -> String.valueOf(failure.getMessage());
        };
        return new StartupException("Cannot use the data folder " + folder + ": " + cause + ".");
    }
}
