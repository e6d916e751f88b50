package dev.ringfort.cql.api;

/** The kinds of statement whose latencies are worth telling apart. */
public enum Operation {
    /** A SELECT of a user's table or view. */
    READ,
    WRITE,
    BATCH,
    /** A write or a batch with an IF. */
    CONDITIONAL,
    SCHEMA,
    /** Roles, DESCRIBE, USE, the system tables, and statements that could not be compiled. */
    OTHER
}
