package dev.ringfort.e2e.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.ProtocolConstants.Opcode;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A connection in protocol v4 that executes prepared statements at LOCAL_QUORUM, many at once. For one thread. */
final class Pipe {
    private static final int STREAMS = 2048;
    private static final int HEADER = 9;
    private static final int LARGEST_MESSAGE = 1 << 20;
    private static final byte VALUES_WITHOUT_METADATA = 0b11;

    private final SocketChannel channel;
    private final Map<Operation, byte[]> ids;
    private final ByteBuffer out = ByteBuffer.allocateDirect(8 * LARGEST_MESSAGE);
    private final ByteBuffer in = ByteBuffer.allocateDirect(LARGEST_MESSAGE);
    private final ByteBuffer expected = ByteBuffer.allocateDirect(LARGEST_MESSAGE);
    private final Request[] sent = new Request[STREAMS];
    private final Deque<Integer> idle =
            new ArrayDeque<>(IntStream.range(0, STREAMS).boxed().toList());

    Pipe(InetSocketAddress server, Map<Operation, byte[]> ids, Selector selector) throws IOException {
        this.ids = ids;
        channel = SocketChannel.open(server).setOption(StandardSocketOptions.TCP_NODELAY, true);
        int body = begin(0, Opcode.STARTUP);
        out.putShort((short) 1);
        Stream.of("CQL_VERSION", "3.0.0").forEach(text -> putShortBytes(text.getBytes(UTF_8)));
        end(body);
        flush();
        if (channel.socket().getInputStream().readNBytes(HEADER)[4] != Opcode.READY) {
            throw new IOException(server + " asks for a login, or does not speak protocol v4");
        }
        channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
    }

    boolean hasRoom() {
        return !idle.isEmpty() && out.remaining() >= LARGEST_MESSAGE;
    }

    /** It goes out with the next {@link #flush}. */
    void add(Request request, Tables tables) {
        int stream = idle.pop();
        sent[stream] = request;
        int body = begin(stream, Opcode.EXECUTE);
        putShortBytes(ids.get(request.operation()));
        out.putShort((short) ProtocolConstants.ConsistencyLevel.LOCAL_QUORUM).put(VALUES_WITHOUT_METADATA);
        tables.bind(request.operation(), request.row(), out);
        end(body);
    }

    /** Sends as much as the socket takes. */
    void flush() throws IOException {
        if (out.position() > 0) {
            channel.write(out.flip());
            out.compact();
        }
    }

    /** Checks the answers that have arrived. */
    void receive(Tables tables, Round round) throws IOException {
        if (channel.read(in) < 0) {
            throw new EOFException(channel.getRemoteAddress() + " has closed the connection");
        }
        long now = System.nanoTime();
        int at = 0;
        while (in.position() - at >= HEADER && in.position() - at - HEADER >= in.getInt(at + 5)) {
            int stream = in.getShort(at + 2);
            ByteBuffer body = in.slice(at + HEADER, in.getInt(at + 5));
            round.answered(sent[stream], now);
            check(sent[stream], in.get(at + 4), body, tables, round);
            idle.push(stream);
            at += HEADER + body.capacity();
        }
        in.flip().position(at).compact();
    }

    void close() throws IOException {
        channel.close();
    }

    private void check(Request request, int opcode, ByteBuffer body, Tables tables, Round round) {
        if (opcode == Opcode.ERROR) {
            round.complain(
                    request, UTF_8.decode(body.slice(6, body.getShort(4))).toString());
            return;
        }
        tables.expect(request.operation(), request.row(), expected.clear());
        if (!body.position(Math.max(0, body.limit() - expected.position())).equals(expected.flip())) {
            round.complain(request, "a wrong answer of " + body.limit() + " bytes");
        }
    }

    private int begin(int stream, int opcode) {
        return out.put((byte) ProtocolConstants.Version.V4)
                .put((byte) 0)
                .putShort((short) stream)
                .put((byte) opcode)
                .putInt(0)
                .position();
    }

    private void end(int body) {
        out.putInt(body - Integer.BYTES, out.position() - body);
    }

    private void putShortBytes(byte[] bytes) {
        out.putShort((short) bytes.length).put(bytes);
    }
}
