package dev.ringfort.server.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.internal.core.protocol.ByteBufPrimitiveCodec;
import com.datastax.oss.driver.internal.core.protocol.Lz4Compressor;
import com.datastax.oss.protocol.internal.Compressor;
import com.datastax.oss.protocol.internal.CrcMismatchException;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.FrameCodec;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.Segment;
import com.datastax.oss.protocol.internal.SegmentCodec;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.Ready;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A plain socket that speaks through the Java driver's codecs, so that ours are checked against another's. */
final class WireClient implements AutoCloseable {
    private static final ByteBufPrimitiveCodec PRIMITIVES =
            new ByteBufPrimitiveCodec(new UnpooledByteBufAllocator(false, true));
    private static final int HEADER = 9;

    private final Socket socket = new Socket();
    private final DataInputStream in;
    private final Dialect dialect;
    private final ByteBuf unwrapped = Unpooled.buffer();
    private FrameCodec<ByteBuf> frames = FrameCodec.defaultClient(PRIMITIVES, Compressor.none());
    private SegmentCodec<ByteBuf> segments;
    private int segmentsRead;
    private long bytesRead;

    WireClient(InetAddress node, Dialect dialect) throws IOException {
        this.dialect = dialect;
        socket.setReceiveBufferSize(64 << 10);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(30_000);
        socket.connect(new InetSocketAddress(node, NativeServer.PORT));
        in = new DataInputStream(socket.getInputStream());
    }

    void start() throws IOException {
        start(Ready.class);
    }

    void start(Class<? extends Message> answer) throws IOException {
        assertThat(call(new Startup(dialect.compressed ? "lz4" : null))).isInstanceOf(answer);
        Compressor<ByteBuf> compressor = dialect.compressed ? lz4() : Compressor.none();
        if (dialect.version == 4) {
            frames = FrameCodec.defaultClient(PRIMITIVES, compressor);
        } else {
            segments = new SegmentCodec<>(PRIMITIVES, compressor);
        }
    }

    Message call(Message request) throws IOException {
        send(envelope(7, request));
        Frame answer = receive();
        assertThat(answer.streamId).isEqualTo(7);
        return answer.message;
    }

    byte[] envelope(int stream, Message request) {
        return envelope(Frame.forRequest(dialect.version, stream, false, Frame.NO_PAYLOAD, request));
    }

    byte[] envelope(Frame frame) {
        return ByteBufUtil.getBytes(frames.encode(frame));
    }

    /** An envelope that says whatever a test wants, right or wrong. */
    static byte[] forged(int version, int flags, int stream, int opcode, byte[] body) {
        return ByteBuffer.allocate(HEADER + body.length)
                .put((byte) version)
                .put((byte) flags)
                .putShort((short) stream)
                .put((byte) opcode)
                .putInt(body.length)
                .put(body)
                .array();
    }

    /** Sends the envelopes in one write, each in its own segments where the connection has those. */
    void send(byte[]... envelopes) throws IOException {
        var all = new ByteArrayOutputStream();
        for (byte[] envelope : envelopes) {
            int most = Segment.MAX_PAYLOAD_LENGTH;
            for (int from = 0; from < envelope.length; from += most) {
                byte[] part = Arrays.copyOfRange(envelope, from, Math.min(envelope.length, from + most));
                all.writeBytes(segments == null ? part : segment(part, envelope.length <= most));
            }
        }
        write(all.toByteArray());
    }

    byte[] segment(byte[] payload, boolean selfContained) {
        List<Object> parts = new ArrayList<>();
        segments.encode(new Segment<>(Unpooled.copiedBuffer(payload), selfContained), parts);
        return ByteBufUtil.getBytes(Unpooled.wrappedBuffer(parts.toArray(ByteBuf[]::new)));
    }

    void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    Frame receive() throws IOException {
        fill(HEADER);
        int length = HEADER + unwrapped.getInt(unwrapped.readerIndex() + HEADER - Integer.BYTES);
        fill(length);
        ByteBuf envelope = Unpooled.copiedBuffer(unwrapped.readSlice(length));
        unwrapped.discardSomeReadBytes();
        return frames.decode(envelope);
    }

    /** The next message, which must be an error with that code on that stream. */
    String receiveError(int stream, int code) throws IOException {
        Frame frame = receive();
        assertThat(frame.message).isInstanceOf(Error.class);
        var error = (Error) frame.message;
        assertThat(List.of(frame.streamId, error.code)).as(error.message).containsExactly(stream, code);
        return error.message;
    }

    /** Whatever the node sends until it closes the connection. */
    byte[] rest() throws IOException {
        return in.readAllBytes();
    }

    int segmentsRead() {
        return segmentsRead;
    }

    long bytesRead() {
        return bytesRead;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void fill(int length) throws IOException {
        while (unwrapped.readableBytes() < length) {
            unwrapped.writeBytes(segments == null ? read(length - unwrapped.readableBytes()) : readSegment());
        }
    }

    private ByteBuf readSegment() throws IOException {
        try {
            var header = segments.decodeHeader(read(segments.headerLength() + SegmentCodec.CRC24_LENGTH));
            segmentsRead++;
            return segments.decode(header, read(header.payloadLength + SegmentCodec.CRC32_LENGTH)).payload;
        } catch (CrcMismatchException damaged) {
            throw new IOException(damaged);
        }
    }

    private ByteBuf read(int length) throws IOException {
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        bytesRead += length;
        return Unpooled.wrappedBuffer(bytes);
    }

    /** The driver's compressor wants a context only for a name to log. */
    private static Compressor<ByteBuf> lz4() {
        return new Lz4Compressor((DriverContext) Proxy.newProxyInstance(
                WireClient.class.getClassLoader(), new Class<?>[] {DriverContext.class}, (_, _, _) -> "test"));
    }
}
