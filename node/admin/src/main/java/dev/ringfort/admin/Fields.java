package dev.ringfort.admin;

import org.jspecify.annotations.Nullable;

/** Checks for records that are read from JSON, where any field may have been left out. */
final class Fields {
    private Fields() {}

    static void requirePresent(@Nullable Object value, String name) {
        if (value == null) {
            throw new IllegalArgumentException(name + " is missing");
        }
    }

    static void require(@Nullable Object value, String name) {
        requirePresent(value, name);
        if (value instanceof String text && text.isBlank()) {
            throw new IllegalArgumentException(name + " is empty");
        }
    }
}
