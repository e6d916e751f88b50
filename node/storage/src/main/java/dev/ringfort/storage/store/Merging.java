package dev.ringfort.storage.store;

import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Piece;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.sstable.SsTable;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * One merge of some runs of a group. Each step writes one file and at once cuts those tokens from the inputs, so the
 * spare space is one file for each input, and a merge that is given up halfway has lost nothing. For the compaction
 * worker only, except {@link #progress}.
 */
final class Merging {
    private final StoredTable table;
    private final int width;
    private final long totalBytes;

    /** Completes with whether it got to its end; if not, something else has changed its runs. */
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    private volatile List<Run> inputs;
    private Run output;

    Merging(StoredTable table, List<Run> runs) {
        this.table = table;
        inputs = runs;
        width = runs.size();
        totalBytes = bytesLeft();
        LogPosition upTo =
                runs.stream().map(Run::upTo).max(Comparator.naturalOrder()).orElseThrow();
        output = new Run(List.of(), upTo, runs.getFirst().repaired());
    }

    StoredTable table() {
        return table;
    }

    CompletableFuture<Boolean> ended() {
        return ended;
    }

    /** The runs that it stands for in the table's sources. */
    List<Run> runs() {
        return Stream.concat(inputs.stream(), Stream.of(output))
                .filter(run -> !run.isEmpty())
                .toList();
    }

    Progress progress() {
        return new Progress(table.id(), width, Math.max(0, totalBytes - bytesLeft()), totalBytes);
    }

    boolean isOvertaken() {
        return table.isDropped() || !table.soundRuns().containsAll(runs());
    }

    boolean isComplete() {
        return inputs.isEmpty();
    }

    void advance(Rewriter rewriter) {
        List<Run> before = runs();
        Rewriter.Step step = rewriter.mergeNext(table, inputs);
        List<SsTable> written = step.file() == null ? List.of() : List.of(step.file());
        TokenSet left = TokenSet.of(new TokenRange(Token.MIN, step.reached())).rest();
        inputs = inputs.stream()
                .map(run -> run.within(left))
                .filter(run -> !run.isEmpty())
                .toList();
        output = new Run(
                Stream.concat(output.pieces().stream(), written.stream().map(Piece::of))
                        .toList(),
                output.upTo(),
                output.repaired());
        List<Run> after = runs();
        rewriter.commit(
                table, written, sources -> sources.replacing(before, after).purgedBefore(step.purgeHorizon()));
    }

    private long bytesLeft() {
        return inputs.stream().mapToLong(Run::bytes).sum();
    }
}
