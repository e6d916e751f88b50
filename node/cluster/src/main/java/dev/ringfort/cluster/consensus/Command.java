package dev.ringfort.cluster.consensus;

import dev.ringfort.core.bytes.Bytes;

/** What the log holds besides changes of membership. */
sealed interface Command {
    record CompareAndSet(long expectedVersion, Bytes value) implements Command {}

    /** A new leader's first entry, which commits those that it inherited. */
    record NewTerm() implements Command {}
}
