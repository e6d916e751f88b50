package dev.ringfort.cql.write;

import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Limits;
import dev.ringfort.cql.layout.CurrentRow;
import dev.ringfort.cql.layout.Element;
import dev.ringfort.cql.layout.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the lists of one partition, once for all the statements of a request that need them. For one thread. */
final class ListRead {
    private final Layout layout;
    private final PartitionKey key;
    private final long now;
    private final SortedSet<Clustering> places = new TreeSet<>();
    private final List<Consumer<PresentLists>> statements = new ArrayList<>();
    private final Map<Clustering, Map<Integer, List<Element>>> rows = new HashMap<>();
    private Map<Integer, List<Element>> statics = Map.of();
    private @Nullable Position after;
    private long bytes;

    ListRead(Layout layout, PartitionKey key, long now) {
        this.layout = layout;
        this.key = key;
        this.now = now;
    }

    void add(List<Clustering> wanted, Consumer<PresentLists> statement) {
        places.addAll(wanted);
        statements.add(statement);
    }

    Query nextQuery() {
        List<Slice> slices = places.stream().map(Slice::of).toList();
        return new Query(
                layout.table().id(), new Scope.Key(key), slices, Direction.FORWARD, after, Integer.MAX_VALUE, now);
    }

    /** Tells whether there are more pages. After the last, it runs the statements. */
    boolean take(Page page) {
        bytes += page.data().bytes().length();
        if (bytes > Limits.ANSWER_BYTES) {
            throw new CqlException.Invalid(
                    "To change these lists by index or value, more than the limit of %d bytes of one partition must be read. Change fewer rows at once."
                            .formatted(Limits.ANSWER_BYTES));
        }
        Partition partition = page.data().partitions().next();
        if (partition != null) {
            keep(partition);
        }
        after = page.nextInPartition();
        if (after != null) {
            return true;
        }
        var present = new PresentLists(statics, rows);
        statements.forEach(statement -> statement.accept(present));
        return false;
    }

    private void keep(Partition partition) {
        var current = new CurrentRow(layout, now);
        current.enter(partition);
        statics = lists(current, Column.Kind.STATIC);
        Cursor<Entry> entries = partition.entries();
        for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
            if (entry instanceof Row row && current.moveTo(row)) {
                rows.put(row.place(), lists(current, Column.Kind.REGULAR));
            }
        }
    }

    private Map<Integer, List<Element>> lists(CurrentRow current, Column.Kind kind) {
        Map<Integer, List<Element>> lists = new HashMap<>();
        for (Column column : layout.table().columns()) {
            if (column.kind() == kind
                    && column.type() instanceof Type.ListOf
                    && !current.elementCells(column).isEmpty()) {
                lists.put(column.id(), current.elementCells(column));
            }
        }
        return lists;
    }
}
