package dev.ringfort.cluster.coordination;

import dev.ringfort.core.port.Loop;
import java.time.Duration;
import java.util.ArrayDeque;

/** Notices requests that are taking long, with one timer for all of them. Only its loop may touch it. */
final class Speculation {
    interface Watched {
        boolean isDone();

        /** Tries another way, without giving up the first. */
        void speculate();
    }

    private final Loop loop;
    private final Duration tick;
    private ArrayDeque<Watched> young = new ArrayDeque<>();
    private ArrayDeque<Watched> old = new ArrayDeque<>();
    private boolean ticking;

    /** A request is slow once it has waited for between one and two ticks. */
    Speculation(Loop loop, Duration tick) {
        this.loop = loop;
        this.tick = tick;
    }

    void watch(Watched request) {
        // Requests mostly end in order, so this lets go of their data long before the tick would.
        while (!young.isEmpty() && young.getFirst().isDone()) {
            young.removeFirst();
        }
        young.add(request);
        if (!ticking) {
            ticking = true;
            loop.schedule(tick, this::tick);
        }
    }

    private void tick() {
        ArrayDeque<Watched> slow = old;
        old = young;
        young = new ArrayDeque<>();
        old.removeIf(Watched::isDone);
        ticking = !old.isEmpty();
        if (ticking) {
            loop.schedule(tick, this::tick);
        }
        slow.stream().filter(request -> !request.isDone()).forEach(Watched::speculate);
    }
}
