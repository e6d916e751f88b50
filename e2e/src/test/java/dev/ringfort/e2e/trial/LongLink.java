package dev.ringfort.e2e.trial;

import static java.util.stream.Collectors.joining;

import dev.ringfort.admin.Ports;
import dev.ringfort.e2e.program.Program;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The link between two datacenters. nftables diverts each internode connection from one side to the other to a relay
 * in this process, which counts the bytes and holds them back for half of the round trip. Any thread may use it.
 */
final class LongLink implements AutoCloseable {
    private static final int RELAY_PORT = 7001;
    private static final int CHUNK_BYTES = 64 << 10;
    private static final int MOST_CHUNKS_UNDER_WAY = 1024;

    /** An empty one ends its stream. */
    @SuppressWarnings("ArrayRecordComponent") // Chunks are never compared.
    private record Chunk(byte[] bytes, long dueNanos) {}

    private final InetAddress relay;
    private final List<ServerSocket> listeners = new ArrayList<>();
    private final AtomicLong crossedBytes = new AtomicLong();
    private volatile long oneWayNanos;

    /** The relay's own connections come from an address on neither side, and so are not diverted again. */
    LongLink(List<InetAddress> east, List<InetAddress> west, InetAddress relay) throws IOException {
        this.relay = relay;
        if (!Program.of("ip", "-oneline", "link", "show", "up").run().isEmpty()) {
            throw new IllegalStateException("this trial needs a new network namespace, which e2e/trial makes");
        }
        Program.of("ip", "link", "set", "lo", "up").run();
        Program.of("nft", "-f", "-")
                .reading("""
                table ip trial {
                  chain output {
                    type nat hook output priority -100;
                    %s
                    %s
                  }
                }
                """.formatted(divert(east, west), divert(west, east)))
                .run();
        for (List<InetAddress> side : List.of(east, west)) {
            for (InetAddress node : side) {
                var listener = new ServerSocket(RELAY_PORT, 0, node);
                listeners.add(listener);
                spawn(() -> accept(listener));
            }
        }
    }

    /** Holds for the bytes that are sent from now on. */
    void setRoundTrip(Duration roundTrip) {
        oneWayNanos = roundTrip.toNanos() / 2;
    }

    /** In both directions together. */
    long crossedBytes() {
        return crossedBytes.get();
    }

    /** The relayed connections end with the nodes. */
    @Override
    public void close() throws IOException {
        for (ServerSocket listener : listeners) {
            listener.close();
        }
    }

    private static String divert(List<InetAddress> from, List<InetAddress> to) {
        String sources = from.stream().map(InetAddress::getHostAddress).collect(joining(", "));
        return to.stream()
                .map(InetAddress::getHostAddress)
                .map(target -> "ip saddr { %s } ip daddr %s tcp dport %d dnat to %s:%d"
                        .formatted(sources, target, Ports.INTERNODE, target, RELAY_PORT))
                .collect(joining("\n"));
    }

    private void accept(ServerSocket listener) throws IOException {
        while (!listener.isClosed()) {
            Socket caller = listener.accept();
            spawn(() -> connect(caller, listener.getInetAddress()));
        }
    }

    private void connect(Socket caller, InetAddress target) throws IOException, InterruptedException {
        try (caller;
                var callee = new Socket(Proxy.NO_PROXY)) {
            callee.bind(new InetSocketAddress(relay, 0));
            callee.connect(new InetSocketAddress(target, Ports.INTERNODE));
            spawn(() -> carry(callee, caller));
            carry(caller, callee);
        }
    }

    /** Until either end closes, whereupon the other is closed too. */
    private void carry(Socket from, Socket to) throws IOException, InterruptedException {
        BlockingQueue<Chunk> underWay = new ArrayBlockingQueue<>(MOST_CHUNKS_UNDER_WAY);
        Thread receiver = spawn(() -> receive(from, underWay));
        try (to) {
            to.setTcpNoDelay(true);
            for (Chunk chunk = underWay.take(); chunk.bytes().length > 0; chunk = underWay.take()) {
                while (chunk.dueNanos() - System.nanoTime() > 0) {
                    LockSupport.parkNanos(chunk.dueNanos() - System.nanoTime());
                }
                to.getOutputStream().write(chunk.bytes());
                crossedBytes.addAndGet(chunk.bytes().length);
            }
        } finally {
            receiver.interrupt();
        }
    }

    private void receive(Socket from, BlockingQueue<Chunk> underWay) throws IOException, InterruptedException {
        byte[] buffer = new byte[CHUNK_BYTES];
        try {
            InputStream in = from.getInputStream();
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                underWay.put(new Chunk(Arrays.copyOf(buffer, count), System.nanoTime() + oneWayNanos));
            }
        } finally {
            underWay.put(new Chunk(new byte[0], 0));
        }
    }

    private interface Task {
        void run() throws IOException, InterruptedException;
    }

    private static Thread spawn(Task task) {
        return Thread.ofPlatform().daemon().start(() -> {
            try {
                task.run();
            } catch (IOException | InterruptedException _) {
                // The connection has ended, which is for the nodes to deal with.
            }
        });
    }
}
