package dev.ringfort.core.port;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The machine's own filesystem. */
public final class LocalDisk implements Disk {
    @Override
    public File create(Path path) {
        File file = new LocalFile(path, call(path, () -> FileChannel.open(path, CREATE, READ, WRITE)));
        file.truncate(0);
        return file;
    }

    @Override
    public File open(Path path) {
        return new LocalFile(path, call(path, () -> FileChannel.open(path, READ, WRITE)));
    }

    @Override
    public boolean exists(Path path) {
        return Files.exists(path);
    }

    @Override
    public List<Path> list(Path folder) {
        return call(folder, () -> {
            try (Stream<Path> children = Files.list(folder)) {
                return children.sorted().toList();
            }
        });
    }

    @Override
    public void createFolder(Path folder) {
        Path parent = folder.toAbsolutePath().getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            createFolder(parent);
            run(folder, () -> Files.createDirectories(folder));
            syncFolder(parent);
        }
    }

    @Override
    public void rename(Path from, Path to) {
        run(from, () -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
    }

    @Override
    public void delete(Path path) {
        run(path, () -> Files.deleteIfExists(path));
    }

    @Override
    public void syncFolder(Path folder) {
        run(folder, () -> {
            try (FileChannel channel = FileChannel.open(folder, READ)) {
                channel.force(true);
            }
        });
    }

    @Override
    public long freeBytes(Path folder) {
        return folder.toFile().getUsableSpace();
    }

    private record LocalFile(Path path, FileChannel channel, PageCache cached) implements File {
        LocalFile(Path path, FileChannel channel) {
            this(path, channel, new PageCache(path));
        }

        @Override
        public boolean readAtOnce(long position, ByteBuffer into) {
            return cached.read(position, into);
        }

        @Override
        public void read(long position, ByteBuffer into) {
            run(path, () -> {
                for (long at = position; into.hasRemaining(); ) {
                    int count = channel.read(into, at);
                    if (count < 0) {
                        throw new EOFException("the file ends at byte " + at);
                    }
                    at += count;
                }
            });
        }

        @Override
        public void write(long position, ByteBuffer from) {
            run(path, () -> {
                for (long at = position; from.hasRemaining(); ) {
                    at += channel.write(from, at);
                }
            });
        }

        @Override
        public long size() {
            return call(path, channel::size);
        }

        @Override
        public void truncate(long size) {
            run(path, () -> channel.truncate(size));
        }

        @Override
        public void sync() {
            run(path, () -> channel.force(false));
        }

        @Override
        public void close() {
            cached.close();
            run(path, channel::close);
        }
    }

    private interface Call<T> {
        T get() throws IOException;
    }

    private interface Action {
        void run() throws IOException;
    }

    private static <T> T call(Path path, Call<T> call) {
        try {
            return call.get();
        } catch (IOException failure) {
            throw named(path, failure);
        }
    }

    private static void run(Path path, Action action) {
        try {
            action.run();
        } catch (IOException failure) {
            throw named(path, failure);
        }
    }

    private static UncheckedIOException named(Path path, IOException failure) {
        return new UncheckedIOException(path + ": " + reason(failure), failure);
    }

    /** For the commonest failures, the JDK gives the path in place of the system's words. */
    private static String reason(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "No such file or directory";
            case AccessDeniedException _ -> "Permission denied";
            case FileSystemException named when named.getReason() != null -> named.getReason();
            case FileSystemException _ -> failure.toString();
            default -> Objects.requireNonNullElseGet(failure.getMessage(), failure::toString);
        };
    }
}
