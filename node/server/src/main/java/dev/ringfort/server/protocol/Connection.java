package dev.ringfort.server.protocol;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Loop;
import dev.ringfort.server.protocol.frame.Arrival;
import dev.ringfort.server.protocol.frame.ErrorCode;
import dev.ringfort.server.protocol.frame.Inbound;
import dev.ringfort.server.protocol.frame.Outbound;
import dev.ringfort.server.protocol.message.Event;
import dev.ringfort.server.protocol.message.Results;
import dev.ringfort.server.runtime.Encryption;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's socket and its flow control. Requests start as they are read. Their answers, early or late, gather until
 * the connection's {@link #turn}, a task that runs once the loop has dealt with all that was ready.
 * Only its loop may touch it, except where a method says otherwise.
 */
final class Connection extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

    /** The most that is copied off the heap for the socket at a time; the rest waits where it is counted. */
    private static final int LARGEST_WRITE = 64 << 10;
    /** Within a turn, smaller changes to what a connection holds are not worth telling the other loops of. */
    private static final int WORTH_REPORTING = 64 << 10;

    private static final Duration TIME_TO_BE_REFUSED = Duration.ofSeconds(2);

    /** A client that pipelines costly requests must not keep the loop from other clients, or from heartbeats. */
    private static final long LONGEST_TURN_NANOS = 10_000_000;

    private final Loop loop;
    private final Channel channel;
    private final ClientMemory memory;
    private final Inbound inbound;
    private final Outbound outbound = new Outbound();
    private final Conversation conversation;
    private final Runnable turn = this::turn;

    private boolean turnIsDue;
    /** The size of the write that the socket has not taken all of, if there is one. */
    private int writing;
    /** What {@link #memory} has been told that this connection holds. */
    private long reported;
    /** Whether the client has sent or taken bytes since the last look for a stall. */
    private boolean moved = true;

    Connection(Reception reception, Channel channel, ClientMemory memory, Counters counters, Results results) {
        this.loop = reception.loop();
        this.channel = channel;
        this.memory = memory;
        inbound = new Inbound(memory::hasRoomForRequest);

        conversation = new Conversation(reception, inbound, outbound, memory, counters, results, this::changed);
    }

    /** Serves nothing: the first request is told the reason, and a client that sends none is not waited for. */
    void turnAway(ErrorCode code, String reason) {
        conversation.turnAway(code, reason);
        loop.schedule(TIME_TO_BE_REFUSED, this::close);
    }

    /** Safe on any thread. */
    void tell(List<Event> events) {
        onLoop(() -> events.forEach(conversation::tell));
    }

    /** Closes the connection once its requests in flight are answered. Safe on any thread. */
    void finish() {
        onLoop(conversation::end);
    }

    /**
     * Closes the connection if the client has left answers unread, or a request unfinished, since the last call. It
     * would otherwise keep that memory from the others for ever. Safe on any thread.
     */
    void closeIfStalled() {
        loop.execute(() -> {
            boolean waitingForClient = writing > 0 || (inbound.size() > 0 && conversation.bytesInFlight() == 0);
            if (waitingForClient && !moved) {
                LOG.info("Closing the connection of {}, which has stalled.", channel.remoteAddress());
                close();
            }
            moved = !waitingForClient;
        });
    }

    /** Safe on any thread. */
    void close() {
        var _ = channel.close();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        var input = (ByteBuf) message;
        try {
            byte[] copy = new byte[input.readableBytes()];
            input.readBytes(copy);
            inbound.add(Bytes.wrap(copy));
        } finally {
            input.release();
        }
        moved = true;
        serve();
        changed();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        changed();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        abandon(cause);
    }

    private void abandon(Throwable cause) {
        if (!Encryption.isTrouble(cause)) {
            LOG.error("Closing the connection of {} after a failure.", channel.remoteAddress(), cause);
        }
        close();
    }

    /** Starts requests until the input runs out, or else stops reading until a later turn finds room and time. */
    private void serve() {
        long start = System.nanoTime();
        long now = start;
        while (owed() <= memory.allowance() && now - start < LONGEST_TURN_NANOS) {
            Arrival arrival = inbound.next();
            if (arrival == null) {
                channel.config().setAutoRead(true);
                return;
            }
            now = conversation.hear(arrival, now);
            changed();
        }
        channel.config().setAutoRead(false);
        if (owed() <= memory.allowance()) {
            changed();
        }
    }

    private void changed() {
        if (!turnIsDue) {
            turnIsDue = true;
            loop.execute(turn);
        }
        report(WORTH_REPORTING);
    }

    private void turn() {
        turnIsDue = false;
        if (!channel.isActive()) {
            inbound.discard();
            outbound.discard();
            report(1);
            return;
        }
        try {
            write();
        } catch (OutOfMemoryError noBuffer) {
            // Off the heap, so the node lives on; the client must not wait for answers that will not come.
            abandon(noBuffer);
        }
        report(1);
        if (!channel.config().isAutoRead()) {
            serve();
        }
        if (conversation.isEnding() && owed() == 0) {
            close();
        }
    }

    private void write() {
        while (writing == 0 && outbound.size() > 0) {
            outbound.seal();
            int length = (int) Math.min(outbound.size(), LARGEST_WRITE);
            ByteBuf buffer = channel.alloc().ioBuffer(length);
            while (buffer.writerIndex() < length) {
                Bytes part = outbound.take(length - buffer.writerIndex());
                buffer.writeBytes(part.array(), part.offset(), part.length());
            }
            ChannelFuture written = channel.writeAndFlush(buffer);
            if (!written.isSuccess()) {
                writing = length;
                written.addListener(_ -> {
                    writing = 0;
                    moved = true;
                    if (!written.isSuccess()) {
                        close();
                    }
                    changed();
                });
                return;
            }
        }
    }

    private long owed() {
        return conversation.bytesInFlight() + outbound.size() + writing;
    }

    private void report(int leastChange) {
        long holding = owed() + inbound.size();
        if (Math.abs(holding - reported) >= leastChange) {
            memory.add(holding - reported);
            reported = holding;
        }
    }

    private void onLoop(Runnable action) {
        loop.execute(() -> {
            action.run();
            changed();
        });
    }
}
