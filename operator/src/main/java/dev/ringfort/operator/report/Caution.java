package dev.ringfort.operator.report;

import dev.ringfort.operator.resource.Condition;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * Something in a spec that works, but is likely a mistake. It has a condition of its own, and no bearing on Ready.
 *
 * @param reason one word. Users match on it, so it never changes
 */
public record Caution(String reason, String message) {

    /** The Warning condition. It equals the one before unless the caution or the generation differs. */
    Condition condition(Optional<Condition> before, long generation, Instant now) {
        return new Condition(
                Condition.WARNING,
                "True",
                reason,
                message,
                generation,
                before.map(Condition::lastTransitionTime)
                        .orElseGet(() -> now.truncatedTo(ChronoUnit.SECONDS).toString()));
    }

    /** Whether the condition before did not yet tell of it. */
    boolean isNews(Optional<Condition> before) {
        return before.filter(told -> told.message().equals(message)).isEmpty();
    }
}
