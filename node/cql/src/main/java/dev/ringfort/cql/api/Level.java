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

    /** The protocol's [consistency]. */
    public int code() {
        return code;
    }

    public static @Nullable Level ofCode(int code) {
        return code >= 0 && code < BY_CODE.size() ? BY_CODE.get(code) : null;
    }
}
