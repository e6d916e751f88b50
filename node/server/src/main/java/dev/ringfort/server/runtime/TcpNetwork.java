package dev.ringfort.server.runtime;

import dev.ringfort.admin.Ports;
import dev.ringfort.core.port.Link;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Network;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.Function;

/** Links between nodes over TCP. Safe on any thread. */
final class TcpNetwork implements Network {
    static final int PORT = Ports.INTERNODE;

    private final Sockets sockets;
    private final InetAddress address;

    TcpNetwork(Sockets sockets, InetAddress address) {
        this.sockets = sockets;
        this.address = address;
    }

    @Override
    public InetAddress address() {
        return address;
    }

    @Override
    public void listen(Function<Link, Link.Listener> acceptor) {
        var _ = sockets.listen(PORT, "other nodes", (loop, channel) -> {
            InetAddress peer = ((InetSocketAddress) channel.remoteAddress()).getAddress();
            sockets.encryption().ifPresent(tls -> channel.pipeline().addLast(tls.forNode(channel, peer, false)));
            TcpLink.accept(loop, channel, acceptor);
        });
    }

    @Override
    public Link connect(Loop loop, InetAddress peer, Link.Listener listener) {
        return TcpLink.connect(sockets, loop, new InetSocketAddress(peer, PORT), listener);
    }

    @Override
    public List<InetAddress> resolve(String host) {
        try {
            return List.of(InetAddress.getAllByName(host));
        } catch (UnknownHostException unknown) {
            return List.of();
        }
    }
}
