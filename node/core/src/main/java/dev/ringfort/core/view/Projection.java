package dev.ringfort.core.view;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellKind;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Keys;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.View;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes the rows of one view from those of its base. They have the base's own cells, so they merge, expire and are purged as
 * those are. It reads no clock. Immutable.
 *
 * <p>The <i>gate</i> is the column that is part of the view's key but not of the base's, if there is one. Its cell gives the row
 * its {@link Life}. Without a gate, any column keeps the row alive, so those that the view does not show are there without values.
 */
public final class Projection {
    private enum Role {
        IGNORED,
        SHOWN,
        SIGN_OF_LIFE,
        GATE
    }

    private static final int NO_GATE = -1;

    private final Table base;
    private final Table view;
    private final int era;
    private final int gate;
    private final Rekeying rekeying;

    /** By column id. */
    private final Role[] roles;

    /** By column id, the timestamp up to which cells are from before the column was dropped. */
    private final long[] droppedAt;

    public Projection(Table base, Table view) {
        this.base = base;
        this.view = view;
        View definition = requireNonNull(view.view());
        era = definition.era();
        rekeying = new Rekeying(base, view, definition.where());
        gate = view.columns().stream()
                .filter(column ->
                        column.isPrimaryKey() && !base.column(column.id()).isPrimaryKey())
                .mapToInt(Column::id)
                .findAny()
                .orElse(NO_GATE);
        roles = new Role[base.nextColumnId()];
        Arrays.fill(roles, Role.IGNORED);
        if (gate == NO_GATE) {
            base.columns(Column.Kind.REGULAR).forEach(column -> roles[column.id()] = Role.SIGN_OF_LIFE);
        } else {
            roles[gate] = Role.GATE;
        }
        view.columns(Column.Kind.REGULAR).forEach(column -> roles[column.id()] = Role.SHOWN);
        droppedAt = new long[roles.length];
        Arrays.fill(droppedAt, Long.MIN_VALUE);
        base.dropped().forEach(drop -> droppedAt[drop.column().id()] = drop.droppedAt());
    }

    public Table base() {
        return base;
    }

    public Table view() {
        return view;
    }

    /** The view's row, which may be a deleted one; null if there is nothing to write. */
    public @Nullable LoneRow of(LoneRow row) {
        CellReader opening = gateOf(row);
        List<Bytes> key = keyOf(row, opening);
        Rekeying.Target target = key == null ? null : rekeying.target(key);
        return target == null ? null : new LoneRow(target.address(), cellsOf(row, opening, target.spelling()));
    }

    /** Where the base has the row that a row of the view is made from. */
    public Address sourceOf(LoneRow viewRow) {
        return rekeying.sourceOf(viewRow);
    }

    /** What to write to the view, given versions of one partition of the base: the rows of their merge, and the end of all others. */
    public List<LoneRow> changes(List<Chunk> versions, long now) {
        Map<Address, LoneRow> merged = new LinkedHashMap<>();
        LoneRow.in(Merge.partitions(versions.stream().map(Chunk::partitions).toList(), Direction.FORWARD))
                .forEach(row -> merged.put(row.address(), row));
        Map<Address, LoneRow> changes = new LinkedHashMap<>();
        for (LoneRow row : merged.values()) {
            LoneRow current = of(row);
            if (current != null) {
                changes.put(current.address(), current);
            }
        }
        Set<Address> current = new HashSet<>(changes.keySet());
        for (Chunk version : versions) {
            for (LoneRow row : LoneRow.in(version.partitions())) {
                LoneRow former = row.equals(merged.get(row.address())) ? null : of(row);
                if (former != null && former.hasValues() && !current.contains(former.address())) {
                    changes.merge(former.address(), former.ended(now), LoneRow::mergedWith);
                }
            }
        }
        return List.copyOf(changes.values());
    }

    /** The {@link #changes}, as writes. */
    public List<Mutation> mutations(List<Chunk> versions, long now) {
        List<Mutation> mutations = new ArrayList<>(2);
        changes(versions, now).forEach(row -> mutations.addAll(row.mutations(view.id())));
        return mutations;
    }

    /** False if the write cannot change the view. */
    public boolean isTouchedBy(Chunk write) {
        Partition partition = requireNonNull(write.partitions().next());
        if (!partition.deletion().isNone()) {
            return true;
        }
        Cursor<Entry> entries = partition.entries();
        for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
            if (!(entry instanceof Row row) || isTouchedBy(row.cells())) {
                return true;
            }
        }
        return false;
    }

    /** Throws a {@link KeyTooLongException} if the view could not hold a row of the write. */
    public void requireRoomFor(Chunk write) {
        // A write has all the values of the key. The margin is for what frames them.
        if (write.bytes().length() < Keys.LONGEST / 2) {
            return;
        }
        for (LoneRow row : LoneRow.in(write.partitions())) {
            List<Bytes> key = row.hasValues() ? keyOf(row, gateOf(row)) : null;
            if (key != null && rekeying.target(key) == null) {
                throw new KeyTooLongException(view);
            }
        }
    }

    private boolean isTouchedBy(Cells cells) {
        for (CellReader cell = cells.reader(); cell.next(); ) {
            if (isOfWholeRow(cell) || roleOf(cell) != Role.IGNORED) {
                return true;
            }
        }
        return false;
    }

    private @Nullable CellReader gateOf(LoneRow row) {
        for (CellReader cell = row.cells().reader(); cell.next() && cell.column() <= gate; ) {
            if (roleOf(cell) == Role.GATE && cell.kind().hasValue()) {
                return cell;
            }
        }
        return null;
    }

    private @Nullable List<Bytes> keyOf(LoneRow row, @Nullable CellReader opening) {
        if (opening != null) {
            return rekeying.keyOf(row, opening.value());
        }
        return gate == NO_GATE && isTouchedBy(row.cells()) ? rekeying.keyOf(row, Bytes.EMPTY) : null;
    }

    private Cells cellsOf(LoneRow row, @Nullable CellReader opening, @Nullable Bytes spelling) {
        Cells cells = row.cells();
        var out = new CellWriter(cells.bytes().length() + 32);
        CellReader cell = cells.reader();
        boolean more = cell.next();
        for (; more && cell.column() < Cells.FIRST_USER_COLUMN; more = cell.next()) {
            if (isOfWholeRow(cell)) {
                out.copy(cell);
            }
        }
        if (opening != null) {
            out.copyEmpty(opening, Cells.ROW, Bytes.EMPTY);
        }
        if (spelling != null && row.hasValues()) {
            out.value(Cells.SPELLING, Bytes.EMPTY, spelling, row.lastWritten(), 0, 0);
        }
        if (opening != null) {
            out.copyEmpty(opening, Cells.LIFE, Life.ofCell(era, opening));
        } else if (era > 0) {
            out.value(Cells.LIFE, Life.ofEra(era), Bytes.EMPTY, cells.newest(), 0, 0);
        }
        for (; more; more = cell.next()) {
            switch (roleOf(cell)) {
                case SHOWN -> out.copy(cell);
                case SIGN_OF_LIFE -> out.copyEmpty(cell, cell.column(), cell.path());
                case GATE, IGNORED -> {}
            }
        }
        return out.finish();
    }

    /** The row's deletion; and its marker, unless the gate stands in for that. */
    private boolean isOfWholeRow(CellReader cell) {
        return cell.column() == Cells.ROW && (gate == NO_GATE || cell.kind() == CellKind.ERASURE);
    }

    private Role roleOf(CellReader cell) {
        return cell.column() < roles.length && cell.timestamp() > droppedAt[cell.column()]
                ? roles[cell.column()]
                : Role.IGNORED;
    }
}
