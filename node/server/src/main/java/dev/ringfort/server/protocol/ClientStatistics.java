package dev.ringfort.server.protocol;

import java.util.List;
import java.util.SortedMap;

/**
 * What clients have done since the node started. Both maps always have the same keys, in lower case.
 *
 * @param connections open just now
 * @param heldBytes taken just now by requests in flight and answers not yet sent
 * @param requests by kind of message, such as {@code execute}
 * @param errors sent, by kind, such as {@code write_timeout}
 * @param statements by operation and level
 */
public record ClientStatistics(
        int connections,
        long heldBytes,
        SortedMap<String, Long> requests,
        SortedMap<String, Long> errors,
        List<Timings.Series> statements,
        long slowQueries) {}
