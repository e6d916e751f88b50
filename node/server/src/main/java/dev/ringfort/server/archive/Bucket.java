package dev.ringfort.server.archive;

import dev.ringfort.admin.BackupLocation;
import dev.ringfort.core.bytes.Bytes;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.SortedMap;

/**
 * Objects by key. One is there whole or not at all, and every call sees what earlier ones did, whoever made them. Calls wait,
 * and fail with a {@link BackupException} or an {@link UncheckedIOException}. Safe on any thread.
 */
interface Bucket extends AutoCloseable {
    static Bucket at(BackupLocation location) {
        return location.url().startsWith(BackupLocation.S3)
                ? S3Bucket.at(location)
                : new FolderBucket(Path.of(location.url()));
    }

    /** Returns once it is durable. */
    void put(String key, Bytes content);

    Optional<InputStream> open(String key);

    /** The size of each object whose key begins so. The prefix ends with a slash. */
    SortedMap<String, Long> list(String prefix);

    void delete(String key);

    @Override
    void close();
}
