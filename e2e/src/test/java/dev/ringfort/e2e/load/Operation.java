package dev.ringfort.e2e.load;

/** The prepared statements. {@link Tables} gives their text, their values and their results. */
enum Operation {
    WRITE,
    READ,
    APPEND,
    SLICE,
    UPDATE_IF,
    FIND
}
