package dev.ringfort.storage.sstable;

/** How a read comes by its blocks, what it leaves in the cache, and how much it may hold in large ones. */
public final class Access {
    /** Never waits: a block that neither the store nor the system has cached ends the read with a {@link CacheMiss}. */
    public static final Access LOOKUP_IN_CACHE = new Access(Way.LOOKUP, false, Long.MAX_VALUE);

    public static final Access SCAN_IN_CACHE = new Access(Way.SCAN, false, Long.MAX_VALUE);

    /** Reads the disk alone, for compaction and for checks. */
    public static final Access DISK = new Access(Way.DISK, true, Long.MAX_VALUE);

    enum Way {
        LOOKUP,
        SCAN,
        DISK
    }

    private final Way way;
    private final boolean mayWait;
    private final long mostBytes;
    private long heldBytes;

    private Access(Way way, boolean mayWait, long mostBytes) {
        this.way = way;
        this.mayWait = mayWait;
        this.mostBytes = mostBytes;
    }

    /** For one read, which uses the disk if it must. What lookups need again and again is cached. */
    public static Access lookup(long mostBytes) {
        return new Access(Way.LOOKUP, true, mostBytes);
    }

    /** For one read, which uses the disk if it must and pushes nothing out of the cache. */
    public static Access scan(long mostBytes) {
        return new Access(Way.SCAN, true, mostBytes);
    }

    /** The same for a later part of the read, once the earlier holds no more blocks. */
    public Access afresh() {
        return new Access(way, mayWait, mostBytes);
    }

    Way way() {
        return way;
    }

    boolean mayWait() {
        return mayWait;
    }

    /** Called before a reader exchanges one large block, or none, for another. */
    void exchange(int heldBefore, int wanted) {
        if (mostBytes != Long.MAX_VALUE && (heldBytes += wanted - heldBefore) > mostBytes) {
            throw new RowsTooLargeException(mostBytes);
        }
    }
}
