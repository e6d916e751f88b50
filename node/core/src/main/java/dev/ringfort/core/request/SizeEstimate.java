package dev.ringfort.core.request;

/** Roughly how much of a table a node has on disk. A partition counts once for each run of files that holds some of it. */
public record SizeEstimate(long partitions, long bytes) {
    public static final SizeEstimate NOTHING = new SizeEstimate(0, 0);

    public SizeEstimate plus(SizeEstimate other) {
        return new SizeEstimate(partitions + other.partitions, bytes + other.bytes);
    }
}
