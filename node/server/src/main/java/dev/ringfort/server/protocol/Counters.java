package dev.ringfort.server.protocol;

import static java.util.Objects.requireNonNull;

import dev.ringfort.server.protocol.frame.ErrorCode;
import dev.ringfort.server.protocol.frame.Opcode;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Counts requests and errors by kind. Safe on any thread. */
final class Counters {
    private static final List<Opcode> REQUESTS = List.of(
            Opcode.STARTUP,
            Opcode.OPTIONS,
            Opcode.AUTH_RESPONSE,
            Opcode.REGISTER,
            Opcode.QUERY,
            Opcode.PREPARE,
            Opcode.EXECUTE,
            Opcode.BATCH);

    private final Map<Opcode, LongAdder> requests = new EnumMap<>(Opcode.class);
    private final Map<ErrorCode, LongAdder> errors = new EnumMap<>(ErrorCode.class);

    Counters() {
        REQUESTS.forEach(opcode -> requests.put(opcode, new LongAdder()));
        Stream.of(ErrorCode.values()).forEach(code -> errors.put(code, new LongAdder()));
    }

    void count(Opcode request) {
        requireNonNull(requests.get(request)).increment();
    }

    void count(ErrorCode error) {
        requireNonNull(errors.get(error)).increment();
    }

    ClientStatistics snapshot(int connections, long heldBytes) {
        return new ClientStatistics(connections, heldBytes, sums(requests), sums(errors));
    }

    private static SortedMap<String, Long> sums(Map<? extends Enum<?>, LongAdder> counters) {
        SortedMap<String, Long> sums = new TreeMap<>();
        counters.forEach((kind, count) -> sums.put(kind.name().toLowerCase(Locale.ROOT), count.sum()));
        return Collections.unmodifiableSortedMap(sums);
    }
}
