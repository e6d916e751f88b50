package dev.ringfort.storage.sstable;

/** A read would have to hold more of its rows' versions at once than the heap affords. */
public final class RowsTooLargeException extends RuntimeException {
    RowsTooLargeException(long mostBytes) {
        super(
                "the versions of the rows that this read needs take more than %d bytes together; give the node more --memory, or keep rows smaller"
                        .formatted(mostBytes),
                null,
                false,
                false);
    }
}
