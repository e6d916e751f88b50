package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RepairWaitsTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final SimulatedStore node = new SimulatedStore(1, 16 << 20);

    @Test
    void aTableThatIsAlwaysWrittenWaitsOnlySinceTheLastRoundThatCoveredAllOfIt() {
        Repairs repairs = node.store.repairs();
        node.simulation.runFor(MINUTE);
        assertThat(repairs.longestWait()).isZero();

        node.write(TABLE, node.noisyRows(0, 100, 1, 10));
        assertThat(repairs.needs()).hasSize(1);
        node.simulation.runFor(MINUTE);
        TokenSet half = TokenSet.of(TokenRange.ALL.split(2).getFirst());
        try (Cut cut = node.simulation.await(repairs.cut(TABLE))) {
            node.write(TABLE, node.noisyRows(0, 100, 2, 10));

            node.simulation.await(cut.markRepaired(half, 0));
            assertThat(repairs.longestWait()).isGreaterThanOrEqualTo(MINUTE);

            node.simulation.await(cut.markRepaired(half.rest(), 0));
            assertThat(repairs.longestWait()).isZero();
        }
        node.simulation.runFor(MINUTE);
        assertThat(repairs.longestWait()).isEqualTo(MINUTE);
    }
}
