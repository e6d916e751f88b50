package dev.ringfort.core.model;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellKind;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** A table as the plain list of all that was ever written to it, which works out what is left without any cleverness. */
public final class NaiveTable {
    private record Cell(int column, Bytes path, CellKind kind, long timestamp, int ttl, long deadline, Bytes value) {}

    private record RangeDeletion(Clustering start, Clustering end, Deletion deletion) {}

    private static final class History {
        final List<Deletion> deletions = new ArrayList<>();
        final List<RangeDeletion> ranges = new ArrayList<>();
        final List<Cell> statics = new ArrayList<>();
        final SortedMap<Clustering, List<Cell>> rows = new TreeMap<>();
    }

    private static final Comparator<Cell> PLACE = Comparator.comparingInt(Cell::column)
            .thenComparing(cell -> cell.kind() != CellKind.ERASURE)
            .thenComparing(Cell::path);

    /** Cassandra's order: the newer; a tombstone, then an expiring cell; the later to go; the greater value. */
    private static final Comparator<Cell> PRECEDENCE = Comparator.comparingLong(Cell::timestamp)
            .thenComparing(cell -> cell.kind() == CellKind.TOMBSTONE)
            .thenComparing(cell -> cell.kind() == CellKind.EXPIRING)
            .thenComparingLong(Cell::deadline)
            .thenComparingInt(cell -> -cell.ttl())
            .thenComparing(Cell::value);

    private final SortedMap<PartitionKey, History> partitions = new TreeMap<>();

    public void write(Chunk data) {
        Cursor<Partition> written = data.partitions();
        for (Partition partition = written.next(); partition != null; partition = written.next()) {
            History history = partitions.computeIfAbsent(partition.key(), _ -> new History());
            history.deletions.add(partition.deletion());
            history.statics.addAll(cells(partition.statics()));
            Boundary opened = null;
            for (Entry entry : partition.entries().toList()) {
                if (entry instanceof Row row) {
                    history.rows
                            .computeIfAbsent(row.place(), _ -> new ArrayList<>())
                            .addAll(cells(row.cells()));
                } else if (entry instanceof Boundary boundary) {
                    if (opened != null) {
                        history.ranges.add(new RangeDeletion(opened.place(), boundary.place(), opened.deletion()));
                    }
                    opened = boundary;
                }
            }
        }
    }

    public Chunk all() {
        return select(new Scope.Range(TokenRange.ALL), Query.EVERY_ROW, Direction.FORWARD);
    }

    /** What is left of the slices, as a reader in the direction meets it. */
    public Chunk select(Scope scope, List<Slice> slices, Direction direction) {
        var out = new ChunkWriter(256);
        partitions.forEach((key, history) -> {
            if (scope.contains(key)) {
                Deletion deletion = history.deletions.stream().reduce(Deletion.NONE, Deletion::max);
                out.partition(key, deletion, survivors(history.statics, deletion));
                addEntries(history, deletion, slices, direction, out);
            }
        });
        return out.finish();
    }

    private static void addEntries(
            History history, Deletion whole, List<Slice> slices, Direction direction, ChunkWriter out) {
        var places = new TreeSet<>(history.rows.keySet());
        history.ranges.forEach(range -> places.addAll(List.of(range.start(), range.end())));
        slices.forEach(slice -> places.addAll(List.of(slice.start(), slice.end())));
        Deletion open = Deletion.NONE;
        for (Clustering place : direction == Direction.FORWARD ? places : places.descendingSet()) {
            boolean selected =
                    slices.stream().anyMatch(slice -> coversPast(slice.start(), slice.end(), place, direction));
            Deletion past = history.ranges.stream()
                    .filter(range -> selected && coversPast(range.start(), range.end(), place, direction))
                    .map(RangeDeletion::deletion)
                    .filter(deletion -> deletion.timestamp() > whole.timestamp())
                    .reduce(Deletion.NONE, Deletion::max);
            if (!past.equals(open)) {
                out.add(new Boundary(place, past));
                open = past;
            }
            if (selected && history.rows.containsKey(place)) {
                out.add(new Row(place, survivors(history.rows.get(place), whole.max(past))));
            }
        }
    }

    /** Whether the interval holds the point that a reader reaches just after the place. */
    private static boolean coversPast(Clustering start, Clustering end, Clustering place, Direction direction) {
        return direction == Direction.FORWARD
                ? start.compareTo(place) <= 0 && place.compareTo(end) < 0
                : start.compareTo(place) < 0 && place.compareTo(end) <= 0;
    }

    private static Cells survivors(List<Cell> written, Deletion above) {
        SortedMap<Cell, Cell> winners = new TreeMap<>(PLACE);
        written.forEach(cell -> winners.merge(cell, cell, (a, b) -> PRECEDENCE.compare(a, b) >= 0 ? a : b));
        var out = new CellWriter(64);
        for (Cell cell : winners.values()) {
            boolean erased = winners.values().stream()
                    .anyMatch(other -> other.kind() == CellKind.ERASURE
                            && !other.equals(cell)
                            && (other.column() == Cells.ROW || other.column() == cell.column())
                            && other.timestamp() >= cell.timestamp());
            if (!erased && cell.timestamp() > above.timestamp()) {
                switch (cell.kind()) {
                    case VALUE, EXPIRING ->
                        out.value(
                                cell.column(),
                                cell.path(),
                                cell.value(),
                                cell.timestamp(),
                                cell.ttl(),
                                cell.deadline() - cell.ttl());
                    case TOMBSTONE -> out.tombstone(cell.column(), cell.path(), cell.timestamp(), cell.deadline());
                    case ERASURE -> out.erasure(cell.column(), cell.timestamp(), cell.deadline());
                }
            }
        }
        return out.finish();
    }

    private static List<Cell> cells(Cells cells) {
        List<Cell> list = new ArrayList<>();
        for (CellReader cell = cells.reader(); cell.next(); ) {
            list.add(new Cell(
                    cell.column(),
                    cell.path(),
                    cell.kind(),
                    cell.timestamp(),
                    cell.ttl(),
                    cell.deadline(),
                    cell.value()));
        }
        return list;
    }
}
