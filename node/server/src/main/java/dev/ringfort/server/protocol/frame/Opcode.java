package dev.ringfort.server.protocol.frame;

import org.jspecify.annotations.Nullable;

/** The kinds of message. */
public enum Opcode {
    ERROR(0x00),
    STARTUP(0x01),
    READY(0x02),
    AUTHENTICATE(0x03),
    OPTIONS(0x05),
    SUPPORTED(0x06),
    QUERY(0x07),
    RESULT(0x08),
    PREPARE(0x09),
    EXECUTE(0x0A),
    REGISTER(0x0B),
    EVENT(0x0C),
    BATCH(0x0D),
    AUTH_CHALLENGE(0x0E),
    AUTH_RESPONSE(0x0F),
    AUTH_SUCCESS(0x10);

    private static final @Nullable Opcode[] BY_CODE = new Opcode[1 << Byte.SIZE];

    static {
        for (Opcode opcode : values()) {
            BY_CODE[opcode.code] = opcode;
        }
    }

    private final int code;

    Opcode(int code) {
        this.code = code;
    }

    static @Nullable Opcode of(int code) {
        return BY_CODE[code];
    }

    public int code() {
        return code;
    }
}
