package dev.ringfort.server.protocol.frame;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The versions of the native protocol that a node speaks. */
public enum Version {
    V4(4),
    V5(5);

    private final int number;

    Version(int number) {
        this.number = number;
    }

    static @Nullable Version of(int number) {
        return switch (number) {
            case 4 -> V4;
            case 5 -> V5;
            default -> null;
        };
    }

    /** Every version as drivers expect to see it listed, such as "4/v4". */
    public static List<String> descriptions() {
        return Stream.of(values())
                .map(version -> version.number + "/v" + version.number)
                .toList();
    }

    public int number() {
        return number;
    }
}
