package dev.ringfort.admin;

/** @param bytesPerSecond the most that a node sends to new replicas; 0 for no limit */
public record Throughput(long bytesPerSecond) {
    public Throughput {
        if (bytesPerSecond < 0) {
            throw new IllegalArgumentException("bytesPerSecond is negative");
        }
    }
}
