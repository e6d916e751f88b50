package dev.ringfort.e2e.differential;

import dev.ringfort.e2e.differential.history.Step;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** How many statements of each kind were compared, and how they were answered. Any thread may count. */
final class Tally {
    private record Counts(LongAdder statements, LongAdder refused, LongAdder rows) {}

    private final Map<Step.Kind, Counts> counts = new EnumMap<>(Step.Kind.class);
    private final LongAdder crashes = new LongAdder();

    Tally() {
        for (Step.Kind kind : Step.Kind.values()) {
            counts.put(kind, new Counts(new LongAdder(), new LongAdder(), new LongAdder()));
        }
    }

    void count(Step.Kind kind, Servers.Answers answers) {
        crashes.add(answers.isCrashForRefusal() ? 1 : 0);
        Counts ofKind = counts.get(kind);
        ofKind.statements().increment();
        switch (answers.cassandra()) {
            case Answer.Refusal _ -> ofKind.refused().increment();
            case Answer.Result result -> ofKind.rows().add(result.rows().size());
        }
    }

    long statements() {
        return counts.values().stream()
                .mapToLong(ofKind -> ofKind.statements().sum())
                .sum();
    }

    String table() {
        var table = new StringBuilder("%-18s %10s %10s %10s%n".formatted("kind", "statements", "refused", "rows"));
        counts.forEach((kind, ofKind) -> table.append("%-18s %,10d %,10d %,10d%n"
                .formatted(
                        kind.name().toLowerCase(Locale.ROOT).replace('_', ' '),
                        ofKind.statements().sum(),
                        ofKind.refused().sum(),
                        ofKind.rows().sum())));
        return table
                + "%,d that Ringfort refused as invalid were server errors in Cassandra.%n".formatted(crashes.sum());
    }
}
