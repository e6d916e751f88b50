package dev.ringfort.operator.report;

import dev.ringfort.operator.resource.Condition;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Where a resource stands: ready, or not for these findings.
 *
 * @param findings the most pressing ones first, and no more than a reader can take in
 */
public record Verdict(List<Finding> findings) {
    private static final int MAX_FINDINGS = 8;
    private static final Duration AFTER_AN_ACTION = Duration.ofMillis(500);
    private static final Duration WHILE_MOVING = Duration.ofSeconds(2);
    private static final Duration AT_REST = Duration.ofSeconds(20);

    public static final Verdict READY = new Verdict(List.of());

    /** After an action, whose effect has not been observed yet. */
    public static final Verdict UNCONFIRMED = of(Reason.PROGRESSING.because("The spec is being applied."));

    public Verdict {
        findings = findings.stream()
                .sorted(Comparator.comparing(Finding::reason))
                .limit(MAX_FINDINGS)
                .toList();
    }

    public static Verdict of(Finding finding) {
        return new Verdict(List.of(finding));
    }

    public boolean ready() {
        return findings.isEmpty();
    }

    /** When to look again. A node's state raises no Kubernetes event, so it has to be asked for. */
    public Duration recheckAfter() {
        if (equals(UNCONFIRMED)) {
            return AFTER_AN_ACTION;
        }
        return findings.stream().anyMatch(finding -> finding.reason().passing()) ? WHILE_MOVING : AT_REST;
    }

    /** The Ready condition. It equals the one before unless the verdict or the generation differs. */
    Condition condition(Optional<Condition> before, long generation, Instant now) {
        String status = ready() ? "True" : "False";
        return new Condition(
                Condition.READY,
                status,
                ready() ? Condition.READY : findings.getFirst().reason().word(),
                ready()
                        ? "The spec is in effect."
                        : findings.stream().map(Finding::message).collect(Collectors.joining(" ")),
                generation,
                before.filter(old -> old.status().equals(status))
                        .map(Condition::lastTransitionTime)
                        .orElseGet(() -> now.truncatedTo(ChronoUnit.SECONDS).toString()));
    }

    /** The findings that need the user and that the condition before did not yet tell of. */
    List<Finding> newWarnings(Optional<Condition> before) {
        String told = before.map(Condition::message).orElse("");
        return findings.stream()
                .filter(finding -> finding.reason().needsUser() && !told.contains(finding.message()))
                .toList();
    }
}
