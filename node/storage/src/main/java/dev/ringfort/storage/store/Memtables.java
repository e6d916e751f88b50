package dev.ringfort.storage.store;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.index.Terms;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.memtable.Memtable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** The memtables that take writes, and the choice of when to hand them to the flusher. For the log's thread only. */
final class Memtables {
    private final StoreSettings settings;
    private final Catalog catalog;
    private final Function<List<Terms>, Memtable> newMemtable;
    private final Flusher flusher;
    private final Map<StoredTable, Unflushed> active = new LinkedHashMap<>();
    private final Set<StoredTable> tooDeep = new LinkedHashSet<>();
    private long activeBytes;

    Memtables(StoreSettings settings, Catalog catalog, Function<List<Terms>, Memtable> newMemtable, Flusher flusher) {
        this.settings = settings;
        this.catalog = catalog;
        this.newMemtable = newMemtable;
        this.flusher = flusher;
    }

    /** Makes a durable group visible, which ends at {@code end} of the log. Returns whether a flush is now due. */
    @CanIgnoreReturnValue
    boolean apply(List<Mutation> group, LogPosition end) {
        Map<TableId, List<Chunk>> byTable = new LinkedHashMap<>();
        for (Mutation mutation : group) {
            for (Update update : mutation.updates()) {
                byTable.computeIfAbsent(update.table(), _ -> new ArrayList<>()).add(update.data());
            }
        }
        byTable.forEach((id, chunks) -> {
            StoredTable table = catalog.get(id);
            if (table != null && end.isAfter(table.sources().replayFloor())) {
                write(table, chunks);
            }
        });
        boolean newSegment = end.segment() != catalog.applied().segment();
        catalog.applied(end);
        int before = active.size();
        List.copyOf(tooDeep).forEach(this::seal);
        if (newSegment) {
            sealIf((_, unflushed) -> end.segment() - unflushed.since().segment() > settings.longestLog());
        }
        if (activeBytes > settings.flushBytes()) {
            sealLargest();
        }
        return active.size() < before;
    }

    /** Hands the chosen memtables to the flusher, which the caller must then wake. Returns whether there were any. */
    @CanIgnoreReturnValue
    boolean sealIf(BiPredicate<StoredTable, Unflushed> chosen) {
        List<StoredTable> tables = active.keySet().stream()
                .filter(table -> chosen.test(table, requireNonNull(active.get(table))))
                .toList();
        tables.forEach(this::seal);
        return !tables.isEmpty();
    }

    private void write(StoredTable table, List<Chunk> chunks) {
        Unflushed unflushed = active.get(table);
        Memtable memtable = (unflushed != null ? unflushed : start(table)).memtable();
        long before = memtable.bytes();
        memtable.write(chunks, table.settings().indexes());
        activeBytes += memtable.bytes() - before;
        if (memtable.isTooDeep()) {
            tooDeep.add(table);
        }
    }

    private Unflushed start(StoredTable table) {
        var unflushed = new Unflushed(newMemtable.apply(table.settings().indexes()), catalog.applied());
        active.put(table, unflushed);
        activeBytes += unflushed.memtable().bytes();
        table.change(sources -> sources.with(unflushed));
        return unflushed;
    }

    private void sealLargest() {
        List<StoredTable> bySize = new ArrayList<>(active.keySet());
        bySize.sort(Comparator.comparingLong(
                table -> requireNonNull(active.get(table)).memtable().bytes()));
        while (activeBytes > settings.flushBytes() * 3 / 4) {
            seal(bySize.removeLast());
        }
    }

    private void seal(StoredTable table) {
        Memtable memtable = requireNonNull(active.remove(table)).memtable();
        tooDeep.remove(table);
        activeBytes -= memtable.bytes();
        flusher.add(new Flusher.Sealed(table, memtable, catalog.applied()));
    }
}
