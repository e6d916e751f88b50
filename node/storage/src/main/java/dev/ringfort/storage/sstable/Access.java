package dev.ringfort.storage.sstable;

/** How a read may come by a block. */
public enum Access {
    /** Never waits: a block that is not cached ends the read with a {@link CacheMiss}. */
    CACHE_ONLY,
    /** Reads the disk if it must, and caches what it read. */
    CACHING,
    /** Reads the disk if it must, and leaves the cache as it is, so that a scan does not empty it. */
    PASSING
}
