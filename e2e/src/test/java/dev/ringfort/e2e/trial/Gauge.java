package dev.ringfort.e2e.trial;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** Something that a node could leak, and how much it may grow without counting as a leak. */
enum Gauge {
    RESIDENT("resident MiB", 0.03, 0),
    LIVE_HEAP("live heap MiB", 0.05, 0),
    DESCRIPTORS("descriptors", 0.1, 5),
    THREADS("threads", 0, 2),
    DISK("disk MiB", 0.1, 1),
    SSTABLES("SSTable MiB", 0.1, 1);

    static final Set<Gauge> OUTLIVE_A_RESTART = Collections.unmodifiableSet(EnumSet.of(DESCRIPTORS, DISK, SSTABLES));

    private final String label;
    private final double allowedShare;
    private final double allowedAmount;

    Gauge(String label, double allowedShare, double allowedAmount) {
        this.label = label;
        this.allowedShare = allowedShare;
        this.allowedAmount = allowedAmount;
    }

    double read(Node node) {
        return switch (this) {
            case RESIDENT -> mebibytes((double) node.memoryBytes("RssAnon", "RssShmem"));
            case LIVE_HEAP -> mebibytes((double) node.liveHeapBytes());
            case DESCRIPTORS -> node.countInProc("fd");
            case THREADS -> node.countInProc("task");
            case DISK -> mebibytes((double) Replicas.size(node.data().toFile()));
            case SSTABLES -> mebibytes(node.admin().metric("ringfort_sstable_bytes"));
        };
    }

    boolean isFlat(double earlier, double later) {
        return later <= earlier * (1 + allowedShare) + allowedAmount;
    }

    @Override
    public String toString() {
        return label;
    }

    private static double mebibytes(double bytes) {
        return bytes / Trial.MEBIBYTE;
    }
}
