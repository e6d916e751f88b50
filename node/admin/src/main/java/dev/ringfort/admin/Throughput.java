package dev.ringfort.admin;

/** The most that a node sends to new replicas; 0 for no limit. */
public record Throughput(long bytesPerSecond) {
    /** With less, a receiver's calls would time out. */
    public static final long LEAST = 64 << 10;

    public Throughput {
        if (bytesPerSecond != 0 && bytesPerSecond < LEAST) {
            throw new IllegalArgumentException("bytesPerSecond is neither 0 nor at least " + LEAST);
        }
    }
}
