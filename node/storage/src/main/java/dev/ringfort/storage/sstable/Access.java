package dev.ringfort.storage.sstable;

/** How a read comes by its blocks, and what it leaves in the cache. */
public enum Access {
    /** Never waits: a block that is not cached ends the read with a {@link CacheMiss}. */
    LOOKUP_IN_CACHE,
    /** Reads the disk if it must. What lookups need again and again is cached. */
    LOOKUP,
    SCAN_IN_CACHE,
    /** Reads the disk if it must, and pushes nothing out of the cache. */
    SCAN,
    /** Reads the disk alone, for compaction and for checks. */
    DISK;

    boolean mayWait() {
        return this != LOOKUP_IN_CACHE && this != SCAN_IN_CACHE;
    }

    boolean isLookup() {
        return this == LOOKUP_IN_CACHE || this == LOOKUP;
    }
}
