package dev.ringfort.storage.sstable;

/** Ends a read that may not wait, so that it can be run again where it may. */
public final class CacheMiss extends RuntimeException {
    CacheMiss() {
        super("a block is not in the cache", null, false, false);
    }
}
