package dev.ringfort.core.port;

import java.net.InetAddress;
import java.util.List;
import java.util.function.Function;

/** Connections between nodes, which all listen on the same port of their own address. */
public interface Network {
    /** The most bytes that one frame may hold. */
    int LARGEST_FRAME = 256 << 20;

    /** The address at which other nodes reach this one. */
    InetAddress address();

    /**
     * Accepts links until the node stops, spreading them over the request loops. The acceptor runs on the link's loop.
     *
     * @throws UncheckedIOException if the port cannot be bound, with a message that names it
     */
    void listen(Function<Link, Link.Listener> acceptor);

    /**
     * Starts to connect and returns at once; frames sent meanwhile wait. Called on {@code loop}, which is a request loop
     * or the control loop and owns the link.
     */
    Link connect(Loop loop, InetAddress peer, Link.Listener listener);

    /** Every address of a name or literal, or none if it is unknown. It may wait. */
    List<InetAddress> resolve(String host);
}
