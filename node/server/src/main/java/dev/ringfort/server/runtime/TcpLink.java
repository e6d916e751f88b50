package dev.ringfort.server.runtime;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Link;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Network;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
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

    /** The most that is copied off the heap for the socket at a time, where the store needs the room. */
    private static final int LARGEST_WRITE = 256 << 10;

    private final Loop loop;
    private final FrameAssembler assembler = new FrameAssembler();
    private final Queue<Bytes> unsent = new ArrayDeque<>();
    /** Null while connecting. */
    private @Nullable Channel channel;

    private @Nullable Listener listener;
    private long backlog;
    private boolean writing;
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
        backlog += Integer.BYTES + frame.length();
        if (channel != null && !writing && frame.length() <= LARGEST_WRITE) {
            ByteBuf buffer = channel.alloc().ioBuffer(Integer.BYTES + frame.length());
            write(channel, buffer.writeInt(frame.length()).writeBytes(frame.array(), frame.offset(), frame.length()));
        } else {
            keep(frame);
            writeUnsent();
        }
    }

    @Override
    public long backlog() {
        return broken ? 0 : backlog;
    }

    @Override
    public void setReading(boolean reading) {
        if (channel != null) {
            channel.config().setAutoRead(reading);
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            writeUnsent();
            if (backlog() > 0) {
                loop.schedule(LINGER, this::disconnect);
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
        if (!(Encryption.isTrouble(cause) || cause instanceof MalformedException)) {
            LOG.error(
                    "Closing the link with {} after a failure.",
                    context.channel().remoteAddress(),
                    cause);
        }
        fail(String.valueOf(cause.getMessage()));
    }

    private void connected(ChannelFuture outcome) {
        if (!outcome.isSuccess()) {
            fail(String.valueOf(outcome.cause().getMessage()));
            return;
        }
        channel = outcome.channel();
        writeUnsent();
    }

    private void keep(Bytes frame) {
        int first = Math.min(frame.length(), LARGEST_WRITE);
        unsent.add(new Encoder(Integer.BYTES + first)
                .i32(frame.length())
                .raw(frame.slice(0, first))
                .toBytes());
        for (int from = first; from < frame.length(); from += LARGEST_WRITE) {
            unsent.add(Bytes.wrap(frame.slice(from, Math.min(frame.length(), from + LARGEST_WRITE))
                    .toArray()));
        }
    }

    /** Afterwards either nothing is unsent, or the link is waiting to connect or for the socket to take a write. */
    private void writeUnsent() {
        Channel open = channel;
        while (open != null && !writing && !unsent.isEmpty()) {
            Bytes part = unsent.remove();
            write(open, open.alloc().ioBuffer(part.length()).writeBytes(part.array(), part.offset(), part.length()));
        }
        if (closed && backlog == 0) {
            disconnect();
        }
    }

    private void write(Channel open, ByteBuf buffer) {
        int length = buffer.readableBytes();
        ChannelFuture written = open.writeAndFlush(buffer);
        if (written.isSuccess()) {
            backlog -= length;
            return;
        }
        writing = true;
        written.addListener(_ -> {
            if (written.isSuccess()) {
                // In a task of its own, since the channel ignores a flush from within the one that is finishing.
                loop.execute(() -> {
                    writing = false;
                    backlog -= length;
                    writeUnsent();
                    if (!closed) {
                        requireNonNull(listener).drained();
                    }
                });
            } else {
                fail(String.valueOf(written.cause().getMessage()));
            }
        });
    }

    private void disconnect() {
        if (channel != null) {
            var _ = channel.close();
        }
    }

    /** Tells the listener in a later task, since a failure can surface within its own call to the link. */
    private void fail(String reason) {
        if (broken) {
            return;
        }
        broken = true;
        unsent.clear();
        disconnect();
        loop.execute(() -> {
            if (!closed) {
                closed = true;
                requireNonNull(listener).closed(reason);
            }
        });
    }
}
