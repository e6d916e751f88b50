package dev.ringfort.server.runtime;

import dev.ringfort.core.port.Loop;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Opens a node's TCP ports on each of its addresses, and its connections to others. Safe on any thread. */
public final class Sockets {
    private static final int CONNECT_TIMEOUT_MILLIS = 2_000;

    private final Transport transport;
    private final Threads threads;
    private final InetAddress listen;
    private final List<InetAddress> addresses;
    private final @Nullable Encryption encryption;

    Sockets(
            Transport transport,
            Threads threads,
            InetAddress listen,
            boolean alsoLoopback,
            @Nullable Encryption encryption) {
        this.encryption = encryption;
        this.transport = transport;
        this.threads = threads;
        this.listen = listen;
        InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
        boolean covered = listen.equals(loopback) || listen.isAnyLocalAddress();
        addresses = alsoLoopback && !covered ? List.of(listen, loopback) : List.of(listen);
    }

    public Optional<Encryption> encryption() {
        return Optional.ofNullable(encryption);
    }

    /** Where every port of the node is opened. */
    public List<InetAddress> addresses() {
        return addresses;
    }

    /**
     * Finds out whether {@link #listen} would succeed now, without ever accepting a connection.
     *
     * @throws UncheckedIOException as {@link #listen} would
     */
    public void requireFree(int port, String purpose) {
        for (InetAddress address : addresses) {
            var local = new InetSocketAddress(address, port);
            try (SocketChannel probe = SocketChannel.open()) {
                probe.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(local);
            } catch (IOException refused) {
                throw cannotListen(local, purpose, refused);
            }
        }
    }

    /**
     * Accepts connections, spreading them over the request loops. The acceptor runs on the connection's loop.
     *
     * @param purpose completes "Cannot listen for ..."
     * @throws UncheckedIOException naming the address and port that could not be bound; none is then left open
     */
    public OpenPort listen(int port, String purpose, BiConsumer<Loop, Channel> acceptor) {
        List<Channel> bound = new ArrayList<>();
        var open = new OpenPort(bound);
        for (InetAddress address : addresses) {
            var local = new InetSocketAddress(address, port);
            ChannelFuture binding = server(acceptor).bind(local).awaitUninterruptibly();
            if (!binding.isSuccess()) {
                open.close();
                throw cannotListen(local, purpose, binding.cause());
            }
            bound.add(binding.channel());
        }
        return open;
    }

    /** Connects from the node's own address, which is how the peer knows who is calling. */
    ChannelFuture connect(Loop loop, InetSocketAddress peer, ChannelInboundHandlerAdapter handler) {
        return new Bootstrap()
                .group(Threads.eventLoopOf(loop))
                .channel(transport.client())
                .disableResolver()
                .option(ChannelOption.TCP_NODELAY, true)
                .option(ChannelOption.SO_KEEPALIVE, true)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
                .handler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        encryption()
                                .ifPresent(tls ->
                                        channel.pipeline().addLast(tls.forNode(channel, peer.getAddress(), true)));
                        channel.pipeline().addLast(handler);
                    }
                })
                .connect(peer, new InetSocketAddress(listen, 0));
    }

    private ServerBootstrap server(BiConsumer<Loop, Channel> acceptor) {
        return new ServerBootstrap()
                .group(threads.acceptLoop(), threads.requestGroup())
                .channel(transport.server())
                // Or a killed node's lingering connections would keep it from starting again.
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        acceptor.accept(threads.loopOf(channel), channel);
                    }
                });
    }

    private static UncheckedIOException cannotListen(InetSocketAddress local, String purpose, Throwable cause) {
        // The native transport puts the name of the system call before the reason.
        String reason = String.valueOf(cause.getMessage()).replaceFirst("^\\w+\\(\\.\\.\\) failed[^:]*: ", "");
        String where = NetUtil.toSocketAddressString(NetUtil.toAddressString(local.getAddress()), local.getPort());
        return new UncheckedIOException(
                "Cannot listen for %s on %s: %s.".formatted(purpose, where, reason), new IOException(cause));
    }

    /** A port that accepts connections. Closing it leaves those that it has accepted alone. */
    public static final class OpenPort implements AutoCloseable {
        private final List<Channel> channels;

        private OpenPort(List<Channel> channels) {
            this.channels = channels;
        }

        @Override
        public void close() {
            channels.stream()
                    .filter(Channel::isOpen)
                    .forEach(channel -> channel.close().awaitUninterruptibly());
        }
    }
}
