package dev.ringfort.storage.store;

import dev.ringfort.core.port.Clock;
import dev.ringfort.core.schema.TableId;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Since when each table has held data that repair has not got to. It is for metrics, and kept only in memory. Safe on any thread. */
final class RepairWaits {
    private final Clock clock;
    private final Map<TableId, Long> since = new HashMap<>();

    RepairWaits(Clock clock) {
        this.clock = clock;
    }

    /** Notes that just these tables have unrepaired data now. */
    synchronized void review(Set<TableId> unrepaired) {
        since.keySet().retainAll(unrepaired);
        unrepaired.forEach(table -> since.putIfAbsent(table, clock.nanos()));
    }

    /** A round has covered all that the table held at its start. What was written meanwhile begins a new wait. */
    synchronized void end(TableId table) {
        since.remove(table);
    }

    synchronized Duration longest() {
        long now = clock.nanos();
        return Duration.ofNanos(
                since.values().stream().mapToLong(start -> now - start).max().orElse(0));
    }
}
