package dev.ringfort.server.http;

import dev.ringfort.server.runtime.Encryption;
import dev.ringfort.server.runtime.Lobby;
import dev.ringfort.server.runtime.Sockets;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** One port on each of a node's addresses. Safe on any thread but the node's own loops. */
public final class HttpPort implements AutoCloseable {
    /** For connections without a request in progress. Clients keep an unused one for half as long. */
    private final Lobby lobby = new Lobby(128, Duration.ofMinutes(1));

    private final ChannelGroup connections = new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE, true);
    private final Sockets.OpenPort open;

    /**
     * Throws an {@link UncheckedIOException} that names the address if one cannot be bound.
     *
     * @param purpose completes "Cannot listen for ..."
     * @param routes run on a virtual thread for each request, so they may wait
     */
    public HttpPort(
            Sockets sockets, int port, String purpose, Optional<Encryption> tls, Function<Request, Response> routes) {
        open = sockets.listen(port, purpose, (_, channel) -> {
            var connection = new HttpConnection(channel, lobby, routes);
            tls.ifPresent(
                    encryption -> channel.pipeline().addLast(encryption.forClientOrNode(connection::refusePlain)));
            connection.start();
            connections.add(channel);
        });
    }

    @Override
    public void close() {
        open.close();
        connections.close().awaitUninterruptibly();
    }
}
