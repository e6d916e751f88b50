package dev.ringfort.storage.store;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.port.SealedFile;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.sstable.SsTable;
import dev.ringfort.storage.sstable.SsTableFolder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The tables, and the manifest that makes their runs durable. Safe on any thread. Only {@link #commit} waits, and the
 * lock that it holds meanwhile is one that nothing else takes.
 */
final class Catalog {
    /**
     * What a flush or a compaction has done to a table.
     *
     * @param written the new files, whose first references pass to the catalog
     * @param effect may be applied more than once, to sources that have gained memtables in between
     */
    record Change(StoredTable table, List<SsTable> written, UnaryOperator<Sources> effect) {
        void discard() {
            written.forEach(SsTableFolder::discard);
        }
    }

    private final SealedFile manifest;
    private final SsTableFolder folder;
    private final AtomicLong losses = new AtomicLong();
    private final Object committing = new Object();
    private final List<StoredTable> dropped = new ArrayList<>();

    /** The files of failed commits. The manifest may list them all the same, until another one replaces it. */
    private final Queue<SsTable> inDoubt = new ConcurrentLinkedQueue<>();

    private volatile Map<TableId, StoredTable> tables = new LinkedHashMap<>();
    private volatile LogPosition applied;
    private volatile LogPosition replayFrom;

    /** Those that the manifest had at the start, which stay in it for a file that could not be opened. */
    private final Map<Long, Integer> firstChecksums;

    Catalog(SealedFile manifest, SsTableFolder folder, Manifest first) {
        firstChecksums = first.checksums();
        this.manifest = manifest;
        this.folder = folder;
        replayFrom = first.replayFrom();
        applied = replayFrom;
    }

    @Nullable
    StoredTable get(TableId id) {
        return tables.get(id);
    }

    Collection<StoredTable> tables() {
        return tables.values();
    }

    /** Where a replay would start after a power cut now. */
    LogPosition replayFrom() {
        return replayFrom;
    }

    /** Every write up to this position is in its table's sources. */
    LogPosition applied() {
        return applied;
    }

    void applied(LogPosition position) {
        applied = position;
    }

    /**
     * Returns whether a table was dropped, which the next commit makes durable.
     *
     * @param stored gives what there is of a table that is new to the catalog
     */
    @CanIgnoreReturnValue
    synchronized boolean setTables(Map<TableId, TableSettings> wanted, Function<TableId, Sources> stored) {
        Map<TableId, StoredTable> next = new LinkedHashMap<>();
        new TreeMap<>(wanted).forEach((id, settings) -> {
            StoredTable present = tables.get(id);
            StoredTable table = present != null ? present : new StoredTable(id, settings, stored.apply(id));
            table.configure(settings);
            next.put(id, table);
        });
        List<StoredTable> gone = tables().stream()
                .filter(table -> !wanted.containsKey(table.id()))
                .toList();
        tables = next;
        gone.forEach(StoredTable::markDropped);
        dropped.addAll(gone);
        return !gone.isEmpty();
    }

    Loss newLoss(TableId table, long origin, TokenSet tokens, String cause) {
        return new Loss(table, origin, losses.incrementAndGet(), tokens, cause);
    }

    synchronized boolean hasDrops() {
        return !dropped.isEmpty();
    }

    /** Makes the changes and any drops durable, then visible. After a failure nothing has changed for readers. */
    void commit(List<Change> changes) {
        synchronized (committing) {
            List<SsTable> written = changes.stream()
                    .flatMap(change -> change.written().stream())
                    .toList();
            List<StoredTable> gone;
            try {
                if (!written.isEmpty()) {
                    folder.syncNames();
                }
                gone = writeManifest(changes);
            } catch (RuntimeException failure) {
                inDoubt.addAll(written);
                throw failure;
            }
            changes.forEach(Catalog::apply);
            gone.forEach(this::forget);
            written.forEach(file -> file.references().release());
            while (!inDoubt.isEmpty()) {
                SsTableFolder.discard(inDoubt.remove());
            }
        }
    }

    /** Lets go of every table's memory and files. */
    synchronized void close() {
        tables().forEach(StoredTable::retire);
        dropped.forEach(StoredTable::retire);
        inDoubt.forEach(file -> file.references().release());
    }

    /** Returns the dropped tables that the manifest is now without. */
    private List<StoredTable> writeManifest(List<Change> changes) {
        // Read first: whatever was written before it is then seen below, in a memtable or in a run.
        LogPosition from = applied;
        Map<StoredTable, Sources> after = new LinkedHashMap<>();
        List<StoredTable> gone;
        synchronized (this) {
            tables().forEach(table -> after.put(table, table.sources()));
            gone = List.copyOf(dropped);
        }
        changes.forEach(change -> after.computeIfPresent(
                change.table(), (_, before) -> change.effect().apply(before)));
        List<Manifest.TableRecord> records = new ArrayList<>();
        SortedMap<Long, Integer> checksums = new TreeMap<>();
        for (Map.Entry<StoredTable, Sources> entry : after.entrySet()) {
            Sources sources = entry.getValue();
            records.add(Manifest.TableRecord.of(entry.getKey().id(), sources));
            sources.files()
                    .forEach(file -> checksums.compute(
                            file.number(),
                            (number, _) -> file.checksum().isPresent()
                                    ? Integer.valueOf(file.checksum().getAsInt())
                                    : firstChecksums.get(number)));
            if (!sources.memtables().isEmpty()
                    && from.isAfter(sources.memtables().getLast().since())) {
                from = sources.memtables().getLast().since();
            }
        }
        manifest.write(new Manifest(from, records, checksums)::encode);
        replayFrom = from;
        return gone;
    }

    private static void apply(Change change) {
        StoredTable table = change.table();
        Set<SsTable> unlisted = new LinkedHashSet<>(change.written());
        table.change(before -> {
            Sources after = change.effect().apply(before);
            before.files().forEach(unlisted::add);
            after.files().forEach(unlisted::remove);
            unlisted.forEach(SsTable::markObsolete);
            return after;
        });
        unlisted.forEach(SsTable::markObsolete); // For a table that was retired meanwhile.
    }

    private synchronized void forget(StoredTable table) {
        table.sources().files().forEach(SsTable::markObsolete);
        table.retire();
        dropped.remove(table);
    }
}
