package dev.ringfort.storage.store;

/** What of a table's data a read is to see. */
public enum Part {
    /** All of it. The read fails if some is lost. */
    WHOLE,
    /** What is left of it. Where there is a loss, this may hold rows whose tombstone is gone. */
    READABLE,
    /** What is left of the writes that other replicas are not known to have. */
    UNREPAIRED
}
