package dev.ringfort.storage.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Run;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BarrenTest {
    private final Barren barren = new Barren();

    @Test
    void aSecondAttemptSkipsWhatTheFirstRuledOutUnlessTheRunsHaveChanged() {
        List<Run> runs = runs(3);
        barren.keepIfOf(runs);
        barren.add(0);
        barren.add(2);

        barren.keepIfOf(runs);
        assertThat(IntStream.range(0, 3).filter(barren::has)).containsExactly(0, 2);

        barren.keepIfOf(runs(3));
        assertThat(IntStream.range(0, 3).filter(barren::has)).isEmpty();
    }

    @Test
    void amongVeryManyRunsNoneIsTakenForAnother() {
        barren.keepIfOf(runs(200));
        barren.add(1);
        barren.add(66);

        assertThat(IntStream.range(0, 200).filter(barren::has)).containsExactly(1);
    }

    private static List<Run> runs(int count) {
        return Collections.nCopies(count, new Run(List.of(), LogPosition.START, false));
    }
}
