package dev.ringfort.server.archive;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.LocalDisk;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;

/** A folder, in which a key is a relative path. */
record FolderBucket(Path root) implements Bucket {
    private static final String DRAFT = ".draft-";

    @Override
    public void put(String key, Bytes content) {
        var disk = new LocalDisk();
        Path path = root.resolve(key);
        Path folder = requireNonNull(path.getParent());
        Path draft = folder.resolve(DRAFT + UUID.randomUUID());
        disk.createFolder(folder);
        try {
            try (Disk.File file = disk.create(draft)) {
                // In slices, since the JDK keeps a buffer off the heap as large as the largest write.
                for (int at = 0; at < content.length(); at += Disk.LARGEST_AT_ONCE) {
                    file.write(
                            at,
                            content.slice(at, Math.min(content.length(), at + Disk.LARGEST_AT_ONCE))
                                    .asBuffer());
                }
                file.sync();
            }
            disk.rename(draft, path);
        } finally {
            disk.delete(draft);
        }
        disk.syncFolder(folder);
    }

    @Override
    public Optional<InputStream> open(String key) {
        try {
            return Optional.of(Files.newInputStream(root.resolve(key)));
        } catch (NoSuchFileException _) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + root.resolve(key) + ": " + e, e);
        }
    }

    @Override
    public SortedMap<String, Long> list(String prefix) {
        SortedMap<String, Long> found = new TreeMap<>();
        try {
            Files.walkFileTree(root.resolve(prefix), new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    found.put(root.relativize(file).toString(), attributes.size());
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                    if (failure instanceof NoSuchFileException) {
                        return FileVisitResult.CONTINUE;
                    }
                    throw failure;
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException("cannot list " + root + ": " + e, e);
        }
        return found;
    }

    @Override
    public void delete(String key) {
        var disk = new LocalDisk();
        Path path = root.resolve(key);
        Path folder = requireNonNull(path.getParent());
        if (disk.exists(path)) {
            disk.delete(path);
            // Or a power cut could bring a manifest back whose files are gone. A folder goes only if it is empty.
            if (!folder.toFile().delete()) {
                disk.syncFolder(folder);
            } else {
                disk.syncFolder(requireNonNull(folder.getParent()));
            }
        }
    }

    @Override
    public void close() {}
}
