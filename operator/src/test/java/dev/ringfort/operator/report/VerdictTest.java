package dev.ringfort.operator.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.operator.resource.Condition;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private static final Instant THEN = Instant.parse("2026-01-01T00:00:00Z");
    private static final Instant NOW = THEN.plusSeconds(60);
    private static final Finding STARTING = Reason.NODE_STARTING.because("Pod a is starting.");
    private static final Finding REFUSED = Reason.SHRINK_REFUSED.because("East cannot shrink.");

    @Test
    void theSameVerdictGivesTheSameConditionLater() {
        Condition first = Verdict.READY.condition(Optional.empty(), 1, THEN);

        assertThat(Verdict.READY.condition(Optional.of(first), 1, NOW)).isEqualTo(first);
    }

    @Test
    void theMostPressingFindingGivesTheReasonAndAllAreTold() {
        var ready = Optional.of(Verdict.READY.condition(Optional.empty(), 1, THEN));

        assertThat(new Verdict(List.of(STARTING, REFUSED)).condition(ready, 2, NOW))
                .isEqualTo(new Condition(
                        "Ready",
                        "False",
                        "ShrinkRefused",
                        "East cannot shrink. Pod a is starting.",
                        2,
                        NOW.toString()));
    }

    @Test
    void aRefusalIsWarnedOfOnce() {
        var verdict = new Verdict(List.of(STARTING, REFUSED));

        assertThat(verdict.newWarnings(Optional.empty())).containsExactly(REFUSED);
        assertThat(verdict.newWarnings(Optional.of(Verdict.of(REFUSED).condition(Optional.empty(), 1, THEN))))
                .isEmpty();
    }
}
