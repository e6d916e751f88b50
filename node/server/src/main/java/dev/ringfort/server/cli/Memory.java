package dev.ringfort.server.cli;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All the memory that the process may take, and the one rule by which it is shared out. */
record Memory(long bytes, boolean withTls) {
    private static final long MIB = 1 << 20;
    private static final long LEAST = 256 * MIB;
    private static final long LEAST_FOR_A_STORE = 16 * MIB;
    private static final long LOCAL_NODE = 512 * MIB;

    /** The classes and the compiled code of TLS and logins. They come out of the heap, since a small store has nothing to spare. */
    private static final long TLS = 12 * MIB;

    Memory(long bytes) {
        this(bytes, false);
    }

    static Memory parse(String text) {
        long bytes = Parse.size(text);
        if (bytes < LEAST) {
            throw new IllegalArgumentException(text + " is less than the " + new Memory(LEAST) + " that a node needs");
        }
        return new Memory(bytes);
    }

    /** The container's limit, or else all that the machine has. */
    static Memory available() {
        return new Memory(
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize());
    }

    /** The whole of a container's limit; of a machine, which is likely to have other work, a quarter. */
    static Memory forNode() {
        long available = available().bytes;
        boolean limited = available < physicalBytes().orElse(available);
        if (available < LEAST) {
            throw new UsageException("a node needs %s of memory, but only %s is available here"
                    .formatted(new Memory(LEAST), new Memory(available)));
        }
        return new Memory(limited ? available : Math.max(LEAST, available / 4));
    }

    static Memory forLocalCluster(int nodes) {
        return new Memory(Math.min(forNode().bytes, nodes * LOCAL_NODE));
    }

    Memory withTls(boolean tls) {
        return new Memory(bytes, tls);
    }

    /** Only requests in flight and the metadata live on the heap. */
    long heap() {
        return Math.min(64 * MIB + bytes / 5, 8192 * MIB) - tls();
    }

    /** The stores and the sockets' buffers. */
    long offHeap() {
        return bytes - heap() - jvm();
    }

    /** For the memtables and the block cache of each of so many nodes. */
    long store(int nodes) {
        long each = (offHeap() - socketBuffers()) / nodes;
        if (each < LEAST_FOR_A_STORE) {
            throw new UsageException(this + " of memory is too little for " + nodes + " nodes; give a larger --memory");
        }
        return each;
    }

    /** A budget past what there is does no harm until it is used, so it is only warned of. */
    void log() {
        Logger log = LoggerFactory.getLogger(Memory.class);
        log.info("Of {} of memory, the heap has {} and the store {}.", this, new Memory(heap()), new Memory(store(1)));
        if (bytes > available().bytes + MIB) {
            log.warn("Only {} of the {} of --memory exist; the system may kill this process.", available(), this);
        }
    }

    @Override
    public String toString() {
        return bytes / MIB + "Mi";
    }

    /** Classes, compiled code, stacks and the collector's tables. */
    private long jvm() {
        return 64 * MIB + Math.min(bytes / 8, 64 * MIB) + heap() / 32 + tls();
    }

    private long tls() {
        return withTls ? TLS : 0;
    }

    private long socketBuffers() {
        return Math.min(bytes / 16, 1024 * MIB);
    }

    /** In a container the JVM reports only the lesser of the limit and this. */
    private static Optional<Long> physicalBytes() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/meminfo"))) {
            return lines.filter(line -> line.startsWith("MemTotal:"))
                    .map(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
                    .findFirst();
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }
}
