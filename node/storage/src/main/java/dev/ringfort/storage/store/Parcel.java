package dev.ringfort.storage.store;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.sstable.Excerpt;
import dev.ringfort.storage.sstable.SsTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Excerpts of a table's files as they stood at one moment, for a new replica. It keeps those files from being deleted
 * until it is closed. Safe on any thread; no public method waits.
 */
public final class Parcel implements AutoCloseable {
    private record Crate(Excerpt excerpt, int number) {}

    private final Transfers transfers;
    private final StoredTable table;
    private final PackingList list;
    private final List<SsTable> files;
    private final List<Crate> crates = new ArrayList<>();

    /** The sources must be leased. */
    Parcel(Transfers transfers, StoredTable table, Sources sources, TokenSet tokens) {
        this.transfers = transfers;
        this.table = table;
        List<Run> runs = sources.runs().stream()
                .map(run -> run.within(tokens))
                .filter(run -> !run.isEmpty())
                .toList();
        Map<SsTable, TokenSet> counted = Run.tokensByFile(runs);
        files = List.copyOf(counted.keySet());
        List<Integer> counts = new ArrayList<>();
        counted.forEach((file, wanted) -> {
            var excerpt = new Excerpt(file, wanted);
            counts.add(excerpt.crates());
            IntStream.range(0, excerpt.crates()).forEach(number -> crates.add(new Crate(excerpt, number)));
        });
        list = new PackingList(
                tokens,
                sources.purgeHorizon(),
                counts,
                runs.stream().map(this::listed).toList());
        files.forEach(file -> file.references().acquire());
    }

    public PackingList list() {
        return list;
    }

    public int bytesOf(int crate) {
        return crates.get(crate).excerpt().bytesOf(crates.get(crate).number());
    }

    /** Crates are numbered through the parcel. */
    public CompletableFuture<Bytes> crate(int number) {
        return transfers.work(
                this,
                table,
                () -> crates.get(number).excerpt().crate(crates.get(number).number()));
    }

    @Override
    public void close() {
        transfers.end(this);
    }

    void release() {
        files.forEach(file -> file.references().release());
    }

    /** A file goes by its place in the parcel, and the run has nothing to do with the receiver's log. */
    private Manifest.RunRecord listed(Run run) {
        return new Manifest.RunRecord(
                LogPosition.START,
                run.repaired(),
                run.pieces().stream()
                        .map(piece -> new Manifest.PieceRecord(files.indexOf(piece.file()), piece.tokens()))
                        .toList());
    }
}
