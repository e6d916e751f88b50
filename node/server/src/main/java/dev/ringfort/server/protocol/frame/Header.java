package dev.ringfort.server.protocol.frame;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;

/** The nine bytes before every body, as the client sent them. */
record Header(int version, int flags, int stream, int opcode, int length) {
    static final int LENGTH = 9;
    /** Set in the version of a response. */
    static final int RESPONSE = 0x80;

    static final int COMPRESSED = 0x01;
    static final int TRACING = 0x02;
    static final int CUSTOM_PAYLOAD = 0x04;
    static final int WARNING = 0x08;

    /** Versions before this one have a stream id of one byte, and so a header of eight. */
    static final int FIRST_WITH_WIDE_STREAMS = 3;

    static int length(int version) {
        return version < FIRST_WITH_WIDE_STREAMS ? LENGTH - 1 : LENGTH;
    }

    static Header decode(Bytes bytes) {
        var in = new Decoder(bytes);
        int version = in.u8();
        int flags = in.u8();
        int stream = version < FIRST_WITH_WIDE_STREAMS ? (byte) in.u8() : (short) (in.u8() << Byte.SIZE | in.u8());
        return new Header(version, flags, stream, in.u8(), in.i32());
    }

    boolean has(int flag) {
        return (flags & flag) != 0;
    }
}
