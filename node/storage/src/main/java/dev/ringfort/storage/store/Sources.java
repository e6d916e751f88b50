package dev.ringfort.storage.store;

import dev.ringfort.core.data.TokenSet;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Piece;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.memory.References;
import dev.ringfort.storage.sstable.SsTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where a table's data is at one moment.
 *
 * @param memtables newest first
 * @param runs newest first
 * @param replayFloor the table's writes up to here have left the memtables
 * @param purgeHorizon tombstones from before this second since 1970 may be purged, or have been; zero if none may
 */
record Sources(
        List<Unflushed> memtables, List<Run> runs, LogPosition replayFloor, long purgeHorizon, List<Loss> losses) {
    static final Sources NONE = new Sources(List.of(), List.of(), LogPosition.START, 0, List.of());

    Sources with(Unflushed newest) {
        List<Unflushed> more =
                Stream.concat(Stream.of(newest), memtables.stream()).toList();
        return new Sources(more, runs, replayFloor, purgeHorizon, losses);
    }

    /** The sources once the oldest memtable has become this run. */
    Sources flushed(Run run) {
        return new Sources(
                        List.copyOf(memtables.subList(0, memtables.size() - 1)), runs, run.upTo(), purgeHorizon, losses)
                .replacing(List.of(), List.of(run));
    }

    Sources replacing(List<Run> replaced, List<Run> successors) {
        List<Run> next = new ArrayList<>(runs);
        next.removeAll(replaced);
        successors.stream().filter(run -> !run.isEmpty()).forEach(next::add);
        next.sort(Comparator.comparing(Run::upTo).reversed());
        return new Sources(memtables, next, replayFloor, purgeHorizon, losses);
    }

    Sources purgedBefore(long second) {
        return new Sources(memtables, runs, replayFloor, Math.max(purgeHorizon, second), losses);
    }

    /** The new loss takes in an earlier one of its origin. */
    Sources losing(Loss loss) {
        TokenSet tokens =
                lossOf(loss.origin()).map(Loss::tokens).orElse(TokenSet.NONE).plus(loss.tokens());
        var whole = new Loss(loss.table(), loss.origin(), loss.serial(), tokens, loss.cause());
        return withLosses(
                Stream.concat(losses.stream().filter(each -> each.origin() != loss.origin()), Stream.of(whole)));
    }

    Sources distrusted(LogPosition upTo, Loss loss) {
        List<Run> old = runs.stream().filter(run -> !run.upTo().isAfter(upTo)).toList();
        return replacing(old, old.stream().map(Run::asRepaired).toList()).losing(loss);
    }

    Sources settling(Loss loss, TokenSet tokens) {
        return withLosses(losses.stream().map(each -> each.serial() == loss.serial() ? each.without(tokens) : each));
    }

    void requireIntact(TokenSet tokens) {
        for (Loss loss : losses) {
            if (!loss.tokens().within(tokens).isEmpty()) {
                throw new LostDataException(loss);
            }
        }
    }

    Optional<Loss> lossOf(long origin) {
        return losses.stream().filter(loss -> loss.origin() == origin).findAny();
    }

    /** The sources of a read that does not mind losses. */
    Sources salvaged(boolean repairedToo) {
        List<Run> readable = runs.stream()
                .filter(run -> repairedToo || !run.repaired())
                .map(run -> run.with(piece -> lossOf(piece.file().number())
                        .map(loss -> piece.within(loss.tokens().rest()))
                        .orElse(List.of(piece))))
                .toList();
        return new Sources(memtables, readable, replayFloor, purgeHorizon, List.of());
    }

    Stream<Piece> pieces() {
        return runs.stream().flatMap(run -> run.pieces().stream());
    }

    Stream<SsTable> files() {
        return pieces().map(Piece::file).distinct();
    }

    Stream<References> references() {
        return Stream.concat(
                memtables.stream().map(unflushed -> unflushed.memtable().references()),
                pieces().map(piece -> piece.file().references()));
    }

    private Sources withLosses(Stream<Loss> next) {
        List<Loss> left = next.filter(loss -> !loss.tokens().isEmpty()).toList();
        return new Sources(memtables, runs, replayFloor, purgeHorizon, left);
    }
}
