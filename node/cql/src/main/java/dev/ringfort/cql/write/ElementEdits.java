package dev.ringfort.cql.write;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.transaction.Increments;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.type.ElementCell;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.layout.Element;
import dev.ringfort.cql.layout.ListRun;
import dev.ringfort.cql.plan.Context;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the cells that one statement writes to one collection or user type of one row. They share a timestamp, so of
 * two at one path a tombstone wins, and then the greater value, in whichever order they came. For one thread.
 */
final class ElementEdits {
    /** The winner comes first at each path. */
    private static final Comparator<Cell> ORDER = Comparator.comparing(Cell::path)
            .thenComparing(Cell::content, Comparator.nullsFirst(Comparator.reverseOrder()));

    /** The least that a cell takes beside its path and value. */
    private static final int CELL_OVERHEAD = 3;

    private static final long NOT_ERASED = Long.MIN_VALUE;

    /** A tombstone if it has no content. */
    private record Cell(Bytes path, @Nullable Bytes content) {}

    private final Column column;
    private final Stamp stamp;
    private final @Nullable EditedList list;
    private final List<Cell> cells = new ArrayList<>();
    private long erasedUpTo = NOT_ERASED;
    private long size;
    private int runs;

    /** Takes the list's present elements, if any of the statement's operations needs them. */
    ElementEdits(Column column, Stamp stamp, @Nullable List<Element> present) {
        this.column = column;
        this.stamp = stamp;
        this.list = present == null ? null : new EditedList(present, stamp.timestamp());
    }

    Column column() {
        return column;
    }

    void erase() {
        erasedUpTo = stamp.timestamp();
        if (list != null) {
            list.erase();
        }
    }

    /** Makes room for a new value: it stops one microsecond short, so as to spare the statement's own cells. */
    void eraseOlder() {
        erasedUpTo = stamp.timestamp() - 1;
    }

    /** Writes the cell at a path, or with null its tombstone. */
    void write(Bytes path, @Nullable Bytes content) {
        size += CELL_OVERHEAD + path.length() + (content == null ? 0 : content.length());
        Writes.requireMutationSize(size);
        cells.add(new Cell(path, content));
    }

    /** Writes a map's entry or a set's element, or with null deletes it. */
    void put(Bytes key, @Nullable Bytes value) {
        Type keyType = column.type().part(0);
        Bytes path = ElementCell.path(keyType, key);
        write(path, value == null ? null : ElementCell.content(keyType, key, path, value));
    }

    /**
     * Writes the elements of a list that replaces another. Their paths depend only on the request, so that a driver
     * that sends it again, with its timestamp, does not double them.
     */
    void fill(Bytes elements) {
        addRun(ListRun.End.BACK, elements, 0, elements.hashCode());
    }

    /** Writes elements at paths that no other request has, since no other on this node has the tick. */
    void extend(ListRun.End end, Bytes elements, Context context) {
        addRun(end, elements, context.timestamps().next(), context.random().nextInt());
    }

    /** Writes a delta for {@link Increments}, at a path that no other of the request has. */
    void count(long delta) {
        write(new Encoder().i32(stamp.statement()).i32(runs++).toBytes(), Numbers.ofLong(delta));
    }

    int listSize() {
        return requireNonNull(list).size();
    }

    /** Replaces an element of the list, or with null deletes it. */
    void setAt(int index, @Nullable Bytes value) {
        write(requireNonNull(list).set(index, value), value);
    }

    void removeValues(Set<Bytes> values) {
        requireNonNull(list).remove(values).forEach(path -> write(path, null));
    }

    long size() {
        return size;
    }

    boolean writesValue() {
        return cells.stream().anyMatch(cell -> cell.content() != null);
    }

    void writeTo(CellWriter out) {
        if (erasedUpTo != NOT_ERASED) {
            out.erasure(column.id(), erasedUpTo, stamp.now());
        }
        if (erasedUpTo == stamp.timestamp()) {
            return;
        }
        cells.sort(ORDER);
        Bytes last = Bytes.EMPTY;
        for (Cell cell : cells) {
            if (cell.path().equals(last)) {
                continue;
            }
            last = cell.path();
            Bytes content = cell.content();
            if (content == null) {
                out.tombstone(column.id(), last, stamp.timestamp(), stamp.now());
            } else {
                out.value(column.id(), last, content, stamp.timestamp(), stamp.ttl(), stamp.now());
            }
        }
    }

    private void addRun(ListRun.End end, Bytes elements, long tick, int salt) {
        var run = new ListRun(end, new ListRun.Origin(stamp.requestTimestamp(), stamp.statement(), runs++, tick, salt));
        List<Bytes> values = Parts.elements(elements, 1);
        for (int i = 0; i < values.size(); i++) {
            write(run.path(i), values.get(i));
        }
        if (list != null) {
            list.insert(run, values);
        }
    }
}
