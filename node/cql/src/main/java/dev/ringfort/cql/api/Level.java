package dev.ringfort.cql.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A consistency level as a client names it. */
public enum Level {
    ANY(0),
    ONE(1),
    TWO(2),
    THREE(3),
    QUORUM(4),
    ALL(5),
    LOCAL_QUORUM(6),
    EACH_QUORUM(7),
    SERIAL(8),
    LOCAL_SERIAL(9),
    LOCAL_ONE(10);

    private static final List<Level> BY_CODE = List.of(values());

    private final int code;

    Level(int code) {
        this.code = code;
    }

    public boolean isSerial() {
        return this == SERIAL || this == LOCAL_SERIAL;
    }

    /** The protocol's [consistency]. */
    public int code() {
        return code;
    }

    /** Whatever its case. Throws a {@link CqlException} that lists the names. */
    public static Level named(String name) {
        return BY_CODE.stream()
                .filter(level -> level.name().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(() -> new CqlException.Invalid(
                        "'%s' is not a consistency level. They are %s.".formatted(name, BY_CODE)));
    }

    public static @Nullable Level ofCode(int code) {
        return code >= 0 && code < BY_CODE.size() ? BY_CODE.get(code) : null;
    }
}
