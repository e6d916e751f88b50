package dev.ringfort.e2e.differential.history;

import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** The types without parts. */
enum Scalar implements Type {
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    VARINT,
    FLOAT,
    DOUBLE,
    DECIMAL,
    ASCII,
    TEXT,
    BLOB,
    BOOLEAN,
    INET,
    UUID,
    TIMEUUID,
    TIMESTAMP,
    DATE,
    TIME,
    DURATION;

    static final List<Scalar> ALL = List.of(values());
    static final List<Scalar> FRACTIONS = List.of(FLOAT, DOUBLE, DECIMAL);
    static final List<Scalar> NUMBERS = List.of(TINYINT, SMALLINT, INT, BIGINT, VARINT, FLOAT, DOUBLE, DECIMAL);

    @Override
    public String cql() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public List<Type> parts() {
        return List.of();
    }

    /** In a vector, the values of any other type follow their length. */
    boolean hasFixedLength() {
        return switch (this) {
            case BOOLEAN, INT, BIGINT, FLOAT, DOUBLE, TIMESTAMP, UUID, TIMEUUID -> true;
            default -> false;
        };
    }
}
