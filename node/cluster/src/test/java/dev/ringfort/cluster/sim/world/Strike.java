package dev.ringfort.cluster.sim.world;

import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.core.port.Futures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * One occurrence of a fault.
 *
 * @param disturbed the machines whose datacenters cannot count on serving meanwhile
 * @param end undoes it once it has lasted, and completes when its effects are over
 */
public record Strike(String detail, List<Machine> disturbed, Duration lasts, Supplier<CompletableFuture<?>> end) {
    public static Strike undoneBy(String detail, List<Machine> disturbed, Duration lasts, Runnable undo) {
        return new Strike(detail, disturbed, lasts, () -> {
            undo.run();
            return Futures.done();
        });
    }
}
