package dev.ringfort.cluster.coordination;

import dev.ringfort.core.port.Loop;
import java.time.Duration;
import java.util.ArrayDeque;

/** Notices reads that are taking long, with one timer for all of a loop's reads. Only that loop may touch it. */
final class Speculation {
    /** A read is slow once it has waited for between one and two of these. */
    private static final Duration TICK = Duration.ofMillis(50);

    private final Loop loop;
    private ArrayDeque<ReadRound> young = new ArrayDeque<>();
    private ArrayDeque<ReadRound> old = new ArrayDeque<>();
    private boolean ticking;

    Speculation(Loop loop) {
        this.loop = loop;
    }

    void watch(ReadRound read) {
        // Reads mostly end in order, so this lets go of their pages long before the tick would.
        while (!young.isEmpty() && young.getFirst().isDone()) {
            young.removeFirst();
        }
        young.add(read);
        if (!ticking) {
            ticking = true;
            loop.schedule(TICK, this::tick);
        }
    }

    private void tick() {
        ArrayDeque<ReadRound> slow = old;
        old = young;
        young = new ArrayDeque<>();
        old.removeIf(ReadRound::isDone);
        ticking = !old.isEmpty();
        if (ticking) {
            loop.schedule(TICK, this::tick);
        }
        slow.forEach(ReadRound::speculate);
    }
}
