package dev.ringfort.server.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.port.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PacerTest {
    private final List<byte[]> results = new ArrayList<>();
    private int mostWaiting;
    private int catchUps;

    /** A loop that takes its results only when it is waited for. */
    private final Pacer pacer = new Pacer(List.of(new Loop() {
        @Override
        public void execute(Runnable task) {
            mostWaiting = Math.max(mostWaiting, results.size());
            results.clear();
            catchUps++;
            task.run();
        }

        @Override
        public void schedule(Duration delay, Runnable task) {
            throw new AssertionError("pacing needs no timer");
        }
    }));

    @Test
    void largeResultsDoNotPileUpBeforeALoop() {
        produce(50, 1 << 20);

        assertThat(mostWaiting).isBetween(1, 4);
        assertThat(results).hasSizeLessThan(4);
    }

    @Test
    void smallResultsDoNotWaitForTheLoop() {
        produce(1_000, 100);

        assertThat(catchUps).isZero();
    }

    private void produce(int count, int size) {
        for (int i = 0; i < count; i++) {
            pacer.run(() -> results.add(new byte[size]));
        }
    }
}
