package dev.ringfort.cluster.sim.model;

import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads a page as the version of each row that it speaks for, the absent ones included. */
public final class Sighting {
    private final Query query;
    private final Page page;
    private final Map<RowHistory, Version> shown = new LinkedHashMap<>();

    private Sighting(Query query, Page page) {
        this.query = query;
        this.page = page;
    }

    /** Fails if the page has anything that was not asked for, not sent, or refused. */
    public static Map<RowHistory, Version> of(TableModel table, Query query, Page page) {
        var sighting = new Sighting(query, page);
        Map<PartitionKey, Content> contents = contentsOf(page);
        for (int partition = 0; partition < table.shape().partitions(); partition++) {
            PartitionKey key = Encoding.key(partition);
            if (query.scope().contains(key)) {
                Content content = contents.remove(key);
                sighting.add(key, table.partition(partition), content == null ? Content.EMPTY : content);
            }
        }
        if (!contents.isEmpty()) {
            throw new Violation(
                    "a page of %s has the partitions %s, which were not asked for", table, contents.keySet());
        }
        sighting.shown.forEach(RowHistory::shown);
        return sighting.shown;
    }

    /** The rows that a search has passed without naming them. */
    public static List<RowHistory> leftOut(TableModel table, Search search, Hits hits) {
        List<RowHistory> rows = new ArrayList<>();
        for (int partition = 0; partition < table.shape().partitions(); partition++) {
            for (int row = 0; row < table.shape().rows(); row++) {
                var position = new Position(Encoding.key(partition), Encoding.place(row));
                if (search.tokens().contains(position.key().token())
                        && search.start().isBefore(position, Direction.FORWARD)
                        && (hits.end() == null || position.isBefore(hits.end(), Direction.FORWARD))
                        && !hits.found().contains(position)) {
                    rows.add(table.partition(partition).get(row));
                }
            }
        }
        return rows;
    }

    private record Content(Deletion deletion, List<Entry> entries) {
        static final Content EMPTY = new Content(Deletion.NONE, List.of());
    }

    private static Map<PartitionKey, Content> contentsOf(Page page) {
        var contents = new TreeMap<PartitionKey, Content>();
        Cursor<Partition> partitions = page.data().partitions();
        for (Partition each = partitions.next(); each != null; each = partitions.next()) {
            if (contents.ceilingKey(each.key()) != null) {
                throw new Violation("a page has its partitions out of order");
            }
            contents.put(each.key(), new Content(each.deletion(), each.entries().toList()));
        }
        return contents;
    }

    private void add(PartitionKey key, List<RowHistory> rows, Content content) {
        Deque<Entry> rest = new ArrayDeque<>(content.entries());
        long open = 0;
        for (int step = 0; step < rows.size(); step++) {
            int row = query.direction() == Direction.FORWARD ? step : rows.size() - 1 - step;
            Clustering place = Encoding.place(row);
            while (rest.peek() instanceof Boundary edge && precedes(edge.place(), place)) {
                open = Math.max(0, edge.deletion().timestamp());
                rest.remove();
            }
            if (covers(key, place)) {
                long deleted = Math.max(open, content.deletion().timestamp());
                Cells cells = rest.peek() instanceof Row next && next.place().equals(place)
                        ? ((Row) rest.remove()).cells()
                        : Cells.NONE;
                shown.put(rows.get(row), versionOf(rows.get(row), cells, deleted));
            }
        }
        if (rest.stream().anyMatch(Row.class::isInstance)) {
            throw new Violation("a page has rows near %s that are out of order or were not asked for", rows.getFirst());
        }
    }

    private static Version versionOf(RowHistory row, Cells cells, long deletedAround) {
        long deleted = deletedAround;
        for (CellReader cell = cells.reader(); cell.next(); ) {
            if (!cell.kind().hasValue()) {
                deleted = Math.max(deleted, cell.timestamp());
            } else if (cell.timestamp() <= deleted || !cell.value().equals(Encoding.value(cell.timestamp()))) {
                throw new Violation(
                        "%s shows write %d with another value, or under tombstone %d", row, cell.timestamp(), deleted);
            } else {
                return new Version(cell.timestamp(), true);
            }
        }
        return new Version(deleted, false);
    }

    private boolean covers(PartitionKey key, Clustering place) {
        if ((query.after() != null && isPassed(key, place, query.after()))
                || (page.end() != null && !isPassed(key, place, page.end()))) {
            return false;
        }
        for (Slice slice : query.slices()) {
            if (slice.start().compareTo(place) < 0 && place.compareTo(slice.end()) < 0) {
                return true;
            }
        }
        return false;
    }

    private boolean isPassed(PartitionKey key, Clustering place, Position position) {
        int byKey = key.compareTo(position.key());
        return byKey != 0 ? byKey < 0 : precedes(place, position.cut());
    }

    private boolean precedes(Clustering first, Clustering second) {
        return query.direction() == Direction.FORWARD ? first.compareTo(second) < 0 : first.compareTo(second) > 0;
    }
}
