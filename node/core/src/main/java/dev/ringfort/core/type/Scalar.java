package dev.ringfort.core.type;

import java.util.Locale;

/** The types that have no parts. */
public enum Scalar implements Type {
    ASCII(0x01),
    BIGINT(0x02),
    BLOB(0x03),
    BOOLEAN(0x04),
    COUNTER(0x05),
    DECIMAL(0x06),
    DOUBLE(0x07),
    FLOAT(0x08),
    INT(0x09),
    TIMESTAMP(0x0B),
    UUID(0x0C),
    TEXT(0x0D),
    VARINT(0x0E),
    TIMEUUID(0x0F),
    INET(0x10),
    DATE(0x11),
    TIME(0x12),
    SMALLINT(0x13),
    TINYINT(0x14),
    /** Protocol v4 has no id for it, and calls it the custom type {@code org.apache.cassandra.db.marshal.DurationType}. */
    DURATION(0x15);

    private final int protocolId;

    Scalar(int protocolId) {
        this.protocolId = protocolId;
    }

    /** The id of the type's [option] in the native protocol. */
    public int protocolId() {
        return protocolId;
    }

    /** The bytes in every value that is not empty, or zero if their number varies. */
    public int width() {
        return switch (this) {
            case BOOLEAN, TINYINT -> 1;
            case SMALLINT -> 2;
            case INT, FLOAT, DATE -> 4;
            case BIGINT, COUNTER, DOUBLE, TIME, TIMESTAMP -> 8;
            case UUID, TIMEUUID -> 16;
            case ASCII, BLOB, DECIMAL, DURATION, INET, TEXT, VARINT -> 0;
        };
    }

    @Override
    public String cql() {
        return name().toLowerCase(Locale.ROOT);
    }
}
