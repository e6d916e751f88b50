package dev.ringfort.core.data;

/**
 * A partition as it streams by, so that none has to fit in memory. Its entries can be read once, and only until the
 * cursor that gave it moves on. What has been read stays valid.
 */
public record Partition(PartitionKey key, Deletion deletion, Cells statics, Cursor<Entry> entries) {
    public Partition withEntries(Cursor<Entry> others) {
        return new Partition(key, deletion, statics, others);
    }
}
