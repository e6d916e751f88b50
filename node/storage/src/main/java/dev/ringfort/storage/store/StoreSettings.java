package dev.ringfort.storage.store;

import java.nio.file.Path;

/**
 * Where a store lives, and how much memory it may take.
 *
 * @param memory the most off-heap bytes for memtables and the block cache together; allocated only as needed
 */
public record StoreSettings(Path folder, long memory) {}
