package dev.ringfort.e2e.differential.history;

import java.nio.ByteBuffer;

/**
 * One value, in each of the ways that it can be sent.
 *
 * @param bytes null for the null value
 */
record Value(String literal, String json, ByteBuffer bytes, Disorder disorder) {
    static final Value NULL = new Value("null", "null", null, Disorder.NONE);

    /** Where the bytes may hold a set or a map that is out of order, or has duplicates. */
    enum Disorder {
        NONE,
        OUTERMOST,
        NESTED
    }
}
