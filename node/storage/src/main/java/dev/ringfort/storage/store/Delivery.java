package dev.ringfort.storage.store;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.sstable.FileDraft;
import dev.ringfort.storage.sstable.SsTable;
import dev.ringfort.storage.sstable.SsTableFolder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The files of a {@link Parcel} as they arrive. They count all at once or not at all, since a tombstone in one could
 * otherwise be purged before the row that it hides in another is there. Safe on any thread; no public method waits.
 */
public final class Delivery implements AutoCloseable {
    /** A file in which less counts is written again. */
    private static final double LEAST_SHARE = 0.75;

    private final Transfers transfers;
    private final StoredTable table;
    private final PackingList list;

    // The transfer worker's own.
    private final List<SsTable> files = new ArrayList<>();
    private @Nullable FileDraft draft;
    private int cratesInDraft;

    Delivery(Transfers transfers, StoredTable table, PackingList list) {
        this.transfers = transfers;
        this.table = table;
        this.list = list;
    }

    /** Takes the crates in their order. After a failure it can only be closed. */
    public CompletableFuture<Void> add(Bytes crate) {
        return transfers
                .work(this, table, () -> {
                    transfers.requireRoomFor(crate.length());
                    FileDraft current = draft == null ? transfers.newDraft() : draft;
                    draft = current;
                    current.add(crate);
                    if (++cratesInDraft == list.crates().get(files.size())) {
                        files.add(current.finish(table.id()));
                        draft = null;
                        cratesInDraft = 0;
                    }
                    return crate;
                })
                .thenAccept(_ -> {});
    }

    /** Makes the data a durable part of the table, once every crate has been added. A later {@link Maintenance#retainOnly} covers it. */
    public CompletableFuture<Void> commit() {
        CompletableFuture<List<SsTable>> arrived = transfers.work(this, table, () -> {
            List<SsTable> all = List.copyOf(files);
            files.clear();
            return all;
        });
        return transfers.rewrite(arrived, this::adopt);
    }

    @Override
    public void close() {
        transfers.end(this);
    }

    void release() {
        files.forEach(SsTableFolder::discard);
        if (draft != null) {
            draft.close();
        }
    }

    private void adopt(Rewriter rewriter, List<SsTable> arrived) {
        List<Run> incoming = list.runs().stream()
                .map(run -> run.open(place -> arrived.get((int) place)))
                .filter(run -> !run.isEmpty())
                .sorted(Comparator.comparingLong(Run::bytes).reversed())
                .toList();
        List<Run> extended = new ArrayList<>();
        List<Run> successors = new ArrayList<>();
        for (Run run : incoming) {
            Optional<Run> earlier = table.soundRuns().stream()
                    .filter(each -> !extended.contains(each) && mayGoOnWith(each, run))
                    .max(Comparator.comparingLong(Run::bytes));
            earlier.ifPresent(extended::add);
            successors.add(earlier.map(each -> each.followedBy(run)).orElse(run));
        }
        rewriter.commit(
                table,
                arrived,
                sources -> sources.replacing(extended, successors).purgedBefore(list.purgeHorizon()));
        Run.tokensByFile(incoming).forEach((file, counted) -> {
            if (file.share(counted) < LEAST_SHARE) {
                rewriter.replace(table, file);
            }
        });
    }

    /** The parcels of a large table come in token order. Joining their runs gives the sender's runs again, which need no compaction. */
    private boolean mayGoOnWith(Run earlier, Run next) {
        return earlier.upTo().equals(LogPosition.START)
                && earlier.endsBefore(next)
                && table.groups(List.of(earlier, next)).size() == 1;
    }
}
