package dev.ringfort.storage.store;

import dev.ringfort.storage.compaction.Piece;
import dev.ringfort.storage.compaction.Purge;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.compaction.Strategy;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gets rid of tombstones and expired data that no ordinary merge is going to reach. For the compaction worker only. */
final class Tidying {
    private final Rewriter rewriter;

    Tidying(Rewriter rewriter) {
        this.rewriter = rewriter;
    }

    /** Drops, without reading them, the files of these runs that hold nothing else. */
    void dropExpired(StoredTable table, List<Run> idle) {
        long before = rewriter.purgeBefore(table);
        List<Run> seen = table.sources().runs();
        Set<Piece> expired = new HashSet<>(Purge.expired(seen, before, new Elsewhere(table, seen)::oldest));
        List<Run> affected = idle.stream()
                .filter(run -> seen.contains(run) && run.pieces().stream().anyMatch(expired::contains))
                .toList();
        if (!affected.isEmpty()) {
            List<Run> left = affected.stream()
                    .map(run -> run.with(piece -> expired.contains(piece) ? List.of() : List.of(piece)))
                    .toList();
            rewriter.commit(
                    table,
                    List.of(),
                    sources -> sources.replacing(affected, left).purgedBefore(before));
        }
    }

    /** What a sweep cannot purge stays, so the next one waits for the table's interval. */
    List<List<Run>> sweeps(StoredTable table) {
        long before = rewriter.purgeBefore(table);
        Strategy strategy = table.settings().strategy();
        if (table.sweptBefore > before - strategy.secondsBetweenSweeps()) {
            return List.of();
        }
        List<List<Run>> sweeps = strategy.sweeps(table.soundRuns(), before);
        if (!sweeps.isEmpty()) {
            table.sweptBefore = before;
        }
        return sweeps;
    }
}
