package dev.ringfort.server.runtime;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The connections that have yet to prove who they are. Strangers must not be able to fill the heap with them, nor to keep
 * the places; so each has a deadline, and in a full lobby the one that has waited longest is closed. Safe on any thread.
 */
public final class Lobby {
    /** What one can make a node hold, in a TLS engine and an unfinished message. */
    private static final int BYTES_EACH = 200 << 10;

    private final int places;
    private final Duration patience;
    private final LinkedHashSet<Channel> waiting = new LinkedHashSet<>();

    public Lobby(int places, Duration patience) {
        this.places = places;
        this.patience = patience;
    }

    /** As many as a quarter of the heap affords. */
    public static int standardPlaces() {
        return Math.clamp(Runtime.getRuntime().maxMemory() / 4 / BYTES_EACH, 128, 4096);
    }

    /** Gives what to run once the peer is known. */
    public Runnable enter(Channel channel) {
        Optional.ofNullable(add(channel)).ifPresent(Lobby::close);
        var deadline = channel.eventLoop().schedule(() -> close(channel), patience.toNanos(), TimeUnit.NANOSECONDS);
        Runnable leave = () -> {
            deadline.cancel(false);
            remove(channel);
        };
        ChannelFutureListener whenClosed = _ -> leave.run();
        channel.closeFuture().addListener(whenClosed);
        return () -> {
            channel.closeFuture().removeListener(whenClosed);
            leave.run();
        };
    }

    private synchronized @Nullable Channel add(Channel channel) {
        waiting.add(channel);
        return waiting.size() > places ? waiting.removeFirst() : null;
    }

    private synchronized void remove(Channel channel) {
        waiting.remove(channel);
    }

    private static void close(Channel channel) {
        var _ = channel.close();
    }
}
