package dev.ringfort.storage.store;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.compaction.Piece;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.sstable.FileDraft;
import dev.ringfort.storage.sstable.SsTable;
import dev.ringfort.storage.sstable.SsTableFolder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Files of other stores on their way into a table. They never count themselves, and a crash or a close deletes them: only
 * their merge is added, in one step for each set of tokens. So no tombstone is here without the rows that it hides, and the
 * copies of several replicas take the room of one. Safe on any thread; no public method waits.
 */
public final class Import implements AutoCloseable {
    private final Transfers transfers;
    private final StoredTable table;

    // The transfer worker's own.
    private final Map<Long, SsTable> files = new HashMap<>();
    private @Nullable FileDraft draft;

    Import(Transfers transfers, StoredTable table) {
        this.transfers = transfers;
        this.table = table;
    }

    /** Takes the next bytes of a file. After a failure the import can only be closed. */
    public CompletableFuture<Void> append(Bytes bytes) {
        return work(() -> {
            transfers.requireRoomFor(bytes.length());
            FileDraft current = draft == null ? transfers.newDraft() : draft;
            draft = current;
            current.add(bytes);
        });
    }

    /** Ends the file, which {@link Stretch stretches} know by this number. */
    public CompletableFuture<Void> finish(long number) {
        return work(() -> {
            files.put(number, requireNonNull(draft).finish(table.id()));
            draft = null;
        });
    }

    /** Makes the merge of the runs a durable part of the table. */
    public CompletableFuture<Void> merge(List<List<Stretch>> runs) {
        return work(
                () -> transfers.addMerged(table, runs.stream().map(this::open).toList()));
    }

    /** Deletes the other files. */
    public CompletableFuture<Void> retainOnly(Set<Long> numbers) {
        return work(() -> {
            for (Long number : List.copyOf(files.keySet())) {
                if (!numbers.contains(number)) {
                    SsTableFolder.discard(requireNonNull(files.remove(number)));
                }
            }
        });
    }

    @Override
    public void close() {
        transfers.end(this);
    }

    void release() {
        files.values().forEach(SsTableFolder::discard);
        if (draft != null) {
            draft.close();
        }
    }

    private Run open(List<Stretch> stretches) {
        return new Run(
                stretches.stream()
                        .map(each -> new Piece(requireNonNull(files.get(each.file())), each.tokens()))
                        .toList(),
                LogPosition.START,
                false);
    }

    private CompletableFuture<Void> work(Runnable task) {
        return transfers
                .work(this, table, () -> {
                    task.run();
                    return table;
                })
                .thenAccept(_ -> {});
    }
}
