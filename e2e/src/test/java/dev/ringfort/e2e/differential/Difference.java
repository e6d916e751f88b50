package dev.ringfort.e2e.differential;

import dev.ringfort.e2e.differential.history.History;
import dev.ringfort.e2e.differential.history.Step;
import dev.ringfort.e2e.differential.history.Step.Form;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A statement that was answered in two ways, after the steps that had changed its keyspace. */
record Difference(long seed, List<Step> before, Step.Statement statement, Servers.Answers answers) {
    private static final int MOST_LINES = 300;

    /** The same difference after as few of the steps as can be found in the time given. */
    Difference shortened(Servers servers, Duration patience) {
        Instant deadline = Instant.now().plus(patience);
        Difference shortest = this;
        for (int size = before.size(); size > 0; size = Math.min(size / 2, shortest.before.size())) {
            int end = shortest.before.size();
            for (; end > 0 && Instant.now().isBefore(deadline); end -= size) {
                shortest =
                        shortest.without(Math.max(0, end - size), end, servers).orElse(shortest);
            }
        }
        return shortest;
    }

    /** In the format of the recorded scripts; what that cannot say is in comments. */
    String script() {
        List<String> lines = new ArrayList<>();
        int second = -1;
        for (Step step : Stream.concat(before.stream(), Stream.of(statement)).toList()) {
            switch (step) {
                case Step.Flush(boolean cassandraToo) -> lines.add(remarkIf(cassandraToo) + "@ flush");
                case Step.Compact(boolean cassandraToo) -> lines.add(remarkIf(cassandraToo) + "@ compact");
                case Step.Statement sent -> {
                    if (second >= 0 && sent.second() > second) {
                        lines.add("@ " + (sent.second() - second));
                    }
                    second = sent.second();
                    remark(sent).ifPresent(lines::add);
                    lines.add("> " + sent.cql().literal());
                }
            }
        }
        lines.addAll(commented("Cassandra", answers.cassandra()));
        lines.addAll(commented("Ringfort", answers.ringfort()));
        return String.join("\n", lines);
    }

    /** Definitions stay, since the other statements need them. */
    private Optional<Difference> without(int from, int to, Servers servers) {
        List<Step> kept = IntStream.range(0, before.size())
                .filter(i -> i < from || i >= to || isDefinition(before.get(i)))
                .mapToObj(before::get)
                .toList();
        if (kept.size() == before.size()) {
            return Optional.empty();
        }
        try (Servers.Keyspace keyspace = servers.newKeyspace()) {
            kept.forEach(keyspace::take);
            return keyspace.take(statement)
                    .filter(again -> !again.agree())
                    .map(again -> new Difference(seed, kept, statement, again));
        }
    }

    private static boolean isDefinition(Step step) {
        return step instanceof Step.Statement sent && sent.kind() == Step.Kind.DEFINITION;
    }

    private static String remarkIf(boolean cassandraToo) {
        return cassandraToo ? "# in Cassandra too\n" : "";
    }

    private static Optional<String> remark(Step.Statement sent) {
        List<String> facts = new ArrayList<>();
        if (!sent.batched().isEmpty()) {
            facts.add("as a batch of the protocol");
        }
        if (sent.pageSize() != History.WHOLE_PAGE) {
            facts.add(sent.pageSize() == 0 ? "unpaged" : "in pages of " + sent.pageSize());
        }
        if (sent.form() != Form.LITERAL) {
            facts.add(sent.form().name().toLowerCase(Locale.ROOT).replace('_', ' ') + ": "
                    + sent.cql().marked());
        }
        return facts.isEmpty() ? Optional.empty() : Optional.of("# " + String.join(", ", facts));
    }

    private static List<String> commented(String server, Answer answer) {
        List<String> lines = answer.lines();
        return Stream.concat(
                        Stream.of("# " + server + (lines.size() > MOST_LINES ? ", cut short:" : ":")),
                        lines.stream().limit(MOST_LINES).map(line -> "#   " + line))
                .toList();
    }
}
