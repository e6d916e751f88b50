package dev.ringfort.cluster.sim.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The fixed seeds that every build runs. {@code e2e/simulate --replay SEED} shows what happened in one. */
class SeedsTest {
    private static final int SEEDS = 100;

    @Test
    void everyPromiseHoldsUnderEveryFault() {
        var coverage = new Coverage();
        List<AssertionError> failures = new ArrayList<>();
        for (long seed = 1; seed <= SEEDS; seed++) {
            var scenario = new Scenario(seed, null);
            try {
                scenario.run();
            } catch (AssertionError failure) {
                failures.add(failure);
            }
            coverage.add(scenario.coverage());
        }

        assertThat(failures).extracting(Throwable::getMessage).isEmpty();
        assertThat(coverage.total(Coverage.PURGED)).as(Coverage.PURGED).isGreaterThan(SEEDS / 2);
        assertThat(coverage.total(Coverage.APPENDS)).as(Coverage.APPENDS).isGreaterThan(SEEDS * 20);
    }

    @Test
    void oneSeedGivesOneRun() {
        assertThat(fingerprint(3)).isEqualTo(fingerprint(3)).isNotEqualTo(fingerprint(4));
    }

    private static long fingerprint(long seed) {
        var scenario = new Scenario(seed, null);
        scenario.run();
        return scenario.fingerprint();
    }
}
