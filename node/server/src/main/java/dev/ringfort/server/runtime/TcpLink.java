package dev.ringfort.server.runtime;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Link;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Network;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Frames over one TCP connection, each preceded by its length. Only its loop may touch it. */
final class TcpLink extends ChannelInboundHandlerAdapter implements Link {
    private static final Logger LOG = LoggerFactory.getLogger(TcpLink.class);

    /** How long a closed link goes on writing to a peer that does not read. */
    private static final Duration LINGER = Duration.ofSeconds(5);

    private final Loop loop;
    private final FrameAssembler assembler = new FrameAssembler();
    private final Queue<Bytes> unsent = new ArrayDeque<>();
    /** Null while connecting. */
    private @Nullable Channel channel;

    private @Nullable Listener listener;
    private long backlog;
    private boolean closed;
    private boolean broken;

    private TcpLink(Loop loop) {
        this.loop = loop;
    }

    static void accept(Loop loop, Channel channel, Function<Link, Listener> acceptor) {
        var link = new TcpLink(loop);
        link.channel = channel;
        channel.pipeline().addLast(link);
        link.listener = acceptor.apply(link);
    }

    static Link connect(Sockets sockets, Loop loop, InetSocketAddress peer, Listener listener) {
        var link = new TcpLink(loop);
        link.listener = listener;
        ChannelFuture connecting = sockets.connect(loop, peer, link);
        connecting.addListener(_ -> link.connected(connecting));
        return link;
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public void send(Bytes frame) {
        if (frame.length() > Network.LARGEST_FRAME) {
            throw new IllegalArgumentException("A frame of " + frame.length() + " bytes is too large for a link.");
        }
        if (closed || broken) {
            return;
        }
        backlog += frame.length();
        if (channel == null) {
            unsent.add(Bytes.wrap(frame.toArray()));
        } else {
            write(channel, frame);
        }
    }

    @Override
    public long backlog() {
        return broken ? 0 : backlog;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            if (channel != null) {
                closeAfterWriting(channel);
            }
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        var input = (ByteBuf) message;
        try {
            while (!closed && !broken && input.isReadable()) {
                Bytes frame = assembler.take(input);
                if (frame != null) {
                    requireNonNull(listener).received(frame);
                }
            }
        } finally {
            input.release();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail("closed by the peer");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException || cause instanceof MalformedException)) {
            LOG.error(
                    "Closing the link with {} after a failure.",
                    context.channel().remoteAddress(),
                    cause);
        }
        fail(String.valueOf(cause.getMessage()));
        var _ = context.close();
    }

    private void connected(ChannelFuture outcome) {
        if (!outcome.isSuccess()) {
            fail(String.valueOf(outcome.cause().getMessage()));
            return;
        }
        Channel made = outcome.channel();
        channel = made;
        for (Bytes frame = unsent.poll(); frame != null; frame = unsent.poll()) {
            write(made, frame);
        }
        if (closed) {
            closeAfterWriting(made);
        }
    }

    private void write(Channel to, Bytes frame) {
        int length = frame.length();
        ByteBuf buffer = to.alloc().ioBuffer(Integer.BYTES + length);
        buffer.writeInt(length).writeBytes(frame.array(), frame.offset(), length);
        to.writeAndFlush(buffer).addListener(_ -> backlog -= length);
    }

    private void closeAfterWriting(Channel open) {
        open.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        if (open.isOpen()) {
            loop.schedule(LINGER, () -> {
                var _ = open.close();
            });
        }
    }

    /** Tells the listener in a later task, since a failure can surface within its own call to the link. */
    private void fail(String reason) {
        if (broken) {
            return;
        }
        broken = true;
        unsent.clear();
        loop.execute(() -> {
            if (!closed) {
                closed = true;
                requireNonNull(listener).closed(reason);
            }
        });
    }
}
