package dev.ringfort.server.protocol;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cql.api.Level;
import dev.ringfort.server.protocol.frame.Arrival;
import dev.ringfort.server.protocol.frame.Envelope;
import dev.ringfort.server.protocol.frame.ErrorCode;
import dev.ringfort.server.protocol.frame.Opcode;
import java.net.InetAddress;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts requests and errors by kind, and times statements. Safe on any thread. */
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

    private final Timings timings = new Timings();
    private final SlowQueries slow;

    Counters(SlowQueries slow) {
        this.slow = slow;
        REQUESTS.forEach(opcode -> requests.put(opcode, new LongAdder()));
        Stream.of(ErrorCode.values()).forEach(code -> errors.put(code, new LongAdder()));
    }

    void count(Opcode request) {
        requireNonNull(requests.get(request)).increment();
    }

    void count(ErrorCode error) {
        requireNonNull(errors.get(error)).increment();
    }

    /** Called once for a request that has its answer, or else its error. */
    void ended(Arrival request, long now, InetAddress client, @Nullable ErrorCode error) {
        if (error != null) {
            count(error);
        }
        if (request instanceof Envelope statement && statement.level() != null) {
            Level level = statement.level();
            long nanos = now - statement.startNanos();
            timings.record(statement.operation(), level, nanos, error);
            if (slow.isSlow(nanos)) {
                slow.note(new SlowQueries.Query(statement.operation(), level, nanos, error, client, statement.cql()));
            }
        }
    }

    ClientStatistics snapshot(int connections, long heldBytes) {
        return new ClientStatistics(
                connections, heldBytes, sums(requests), sums(errors), timings.snapshot(), slow.count());
    }

    private static SortedMap<String, Long> sums(Map<? extends Enum<?>, LongAdder> counters) {
        SortedMap<String, Long> sums = new TreeMap<>();
        counters.forEach((kind, count) -> sums.put(kind.name().toLowerCase(Locale.ROOT), count.sum()));
        return Collections.unmodifiableSortedMap(sums);
    }
}
