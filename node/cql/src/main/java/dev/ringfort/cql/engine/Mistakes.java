package dev.ringfort.cql.engine;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cql.api.Mistake;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Counts the requests that make each {@link Mistake}. Safe on any thread. */
final class Mistakes {
    private final Map<Mistake, LongAdder> counts = new EnumMap<>(Mistake.class);

    Mistakes() {
        Stream.of(Mistake.values()).forEach(mistake -> counts.put(mistake, new LongAdder()));
    }

    void count(Mistake mistake) {
        requireNonNull(counts.get(mistake)).increment();
    }

    long of(Mistake mistake) {
        return requireNonNull(counts.get(mistake)).sum();
    }
}
