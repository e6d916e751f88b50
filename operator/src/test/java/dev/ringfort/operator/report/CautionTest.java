package dev.ringfort.operator.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.operator.resource.Condition;
import dev.ringfort.operator.resource.KeyspaceStatus;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CautionTest {
    private static final Instant THEN = Instant.parse("2026-01-01T00:00:00Z");
    private static final Caution EAST = new Caution("ReplicationFactorTwo", "It is 2 in east.");

    private final Condition first = EAST.condition(Optional.empty(), 1, THEN);

    @Test
    void itStandsBesideReady() {
        Condition ready = Verdict.READY.condition(Optional.empty(), 1, THEN);
        var status = new KeyspaceStatus(1, List.of(ready, first), null, null);

        assertThat(status.ready()).contains(ready);
        assertThat(status.warning())
                .contains(new Condition(
                        "Warning", "True", "ReplicationFactorTwo", "It is 2 in east.", 1, THEN.toString()));
    }

    @Test
    void theSameCautionGivesTheSameConditionLater() {
        assertThat(EAST.condition(Optional.of(first), 1, THEN.plusSeconds(60))).isEqualTo(first);
    }

    @Test
    void itIsWarnedOfOnceUnlessItChanges() {
        assertThat(EAST.isNews(Optional.empty())).isTrue();
        assertThat(EAST.isNews(Optional.of(first))).isFalse();
        assertThat(new Caution(EAST.reason(), "It is 2 in west.").isNews(Optional.of(first)))
                .isTrue();
    }
}
