package dev.ringfort.server.runtime;

import dev.ringfort.admin.tls.Trust;
import dev.ringfort.core.port.Scheduler;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeTimeoutException;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts TLS under a node's connections. Handshakes are computed off the loops that own them. Safe on any thread. */
public final class Encryption {
    private static final Logger LOG = LoggerFactory.getLogger(Encryption.class);
    private static final Duration BETWEEN_WARNINGS = Duration.ofSeconds(30);
    private static final byte TLS_HANDSHAKE = 22;

    private final SSLContext context;

    /** Two, so that no crowd of clients can keep the nodes apart. */
    private final Executor clientHandshakes;

    private final Executor nodeHandshakes;

    private final Lobby callers = new Lobby(Lobby.standardPlaces(), Duration.ofSeconds(30));
    private final AtomicLong nextWarning = new AtomicLong(System.nanoTime());

    Encryption(SSLContext context, Scheduler scheduler) {
        this.context = context;
        clientHandshakes = scheduler.newWorker("client-tls");
        nodeHandshakes = scheduler.newWorker("node-tls");
    }

    /** Whether the network or the peer is at fault, and not this node. */
    public static boolean isTrouble(Throwable failure) {
        return failure instanceof IOException
                || (failure instanceof DecoderException && failure.getCause() instanceof IOException);
    }

    /** The first handler for a client. If that begins without TLS, {@code whenPlain} must see to it that it is only told so. */
    public ChannelHandler forClient(Runnable whenPlain) {
        return forCaller(false, whenPlain);
    }

    /** The same where a caller may show a certificate, which must then be a node's. */
    public ChannelHandler forClientOrNode(Runnable whenPlain) {
        return forCaller(true, whenPlain);
    }

    private ChannelHandler forCaller(boolean mayBeNode, Runnable whenPlain) {
        return new ByteToMessageDecoder() {
            @Override
            protected void decode(ChannelHandlerContext handler, ByteBuf in, List<Object> out) {
                if (in.getByte(in.readerIndex()) == TLS_HANDSHAKE) {
                    SSLEngine engine = engine(false);
                    engine.setWantClientAuth(mayBeNode);
                    handler.pipeline()
                            .replace(
                                    this, null, new SslHandler(engine, whileOpen(handler.channel(), clientHandshakes)));
                } else {
                    whenPlain.run();
                    handler.pipeline().remove(this);
                }
            }
        };
    }

    /** The first handler of a link. Each end must show a node's certificate. */
    ChannelHandler forNode(Channel channel, InetAddress peer, boolean calling) {
        Runnable known = calling ? () -> {} : callers.enter(channel);
        SSLEngine engine = engine(calling);
        engine.setNeedClientAuth(true);
        return new SslHandler(engine, whileOpen(channel, nodeHandshakes)) {
            // A peer that cannot be reached fails the handshake too, but is not to be blamed for it.
            @Override
            public void channelActive(ChannelHandlerContext handler) throws Exception {
                handshakeFuture().addListener(outcome -> {
                    if (outcome.isSuccess()) {
                        known.run();
                    } else if (outcome.cause() instanceof SSLException failure
                            && !(failure instanceof SslHandshakeTimeoutException)) {
                        warn(peer, failure);
                    }
                });
                super.channelActive(handler);
            }
        };
    }

    /** A worker that computed for connections which are gone could fall behind without limit. */
    private static Executor whileOpen(Channel channel, Executor worker) {
        return task -> worker.execute(() -> {
            if (channel.isOpen()) {
                task.run();
            }
        });
    }

    private SSLEngine engine(boolean calling) {
        SSLEngine engine = context.createSSLEngine();
        engine.setUseClientMode(calling);
        return engine;
    }

    private void warn(InetAddress peer, SSLException failure) {
        long due = nextWarning.get();
        if (System.nanoTime() - due >= 0
                && nextWarning.compareAndSet(due, System.nanoTime() + BETWEEN_WARNINGS.toNanos())) {
            LOG.warn(
                    "No link with {}, which must have this cluster's --credentials: {}",
                    peer.getHostAddress(),
                    failure instanceof NotSslRecordException ? "it does not use TLS" : Trust.complaint(failure));
        }
    }
}
