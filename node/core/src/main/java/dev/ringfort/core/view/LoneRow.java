package dev.ringfort.core.view;

import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A row that stands by itself. A deletion of its range or partition is among its cells, as if it were the row's own. */
public record LoneRow(Address address, Cells cells) {
    /** Well below the largest write of any node. */
    private static final int PIECE_BYTES = 512 << 10;

    /** The rows of partitions whose entries are in forward order. */
    public static List<LoneRow> in(Cursor<Partition> partitions) {
        List<LoneRow> rows = new ArrayList<>();
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            Deletion over = partition.deletion();
            Cursor<Entry> entries = partition.entries();
            for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
                switch (entry) {
                    case Boundary boundary -> over = partition.deletion().max(boundary.deletion());
                    case Row row ->
                        rows.add(new LoneRow(new Address(partition.key(), row.place()), under(over, row.cells())));
                }
            }
        }
        return rows;
    }

    /** The one row that was read, or else what deletes it. */
    public static LoneRow at(Address address, Chunk read) {
        Cells hidingNothing =
                new CellWriter(16).erasure(Cells.ROW, Long.MIN_VALUE + 1, 0).finish();
        var placeholder = new Partition(
                address.key(),
                Deletion.NONE,
                Cells.NONE,
                Cursor.over(List.of(new Row(address.place(), hidingNothing))));
        return in(Merge.partitions(List.of(read.partitions(), Cursor.over(List.of(placeholder))), Direction.FORWARD))
                .getFirst();
    }

    /** What a query at that second sees of it, in a form that can be compared: no cells, if it sees no row. */
    public Cells shown(long now) {
        if (!cells.isLive(now)) {
            return Cells.NONE;
        }
        var shown = new CellWriter(cells.bytes().length());
        for (CellReader cell = cells.reader(); cell.next(); ) {
            if (cell.isLive(now) && Cells.keepsRowAlive(cell.column())) {
                shown.copy(cell);
            }
        }
        return shown.finish();
    }

    public LoneRow mergedWith(LoneRow other) {
        return new LoneRow(address, Merge.cells(cells, other.cells, Deletion.NONE));
    }

    /** The highest timestamp of a value that keeps it alive. */
    public long lastWritten() {
        long latest = Long.MIN_VALUE;
        for (CellReader cell = cells.reader(); cell.next(); ) {
            if (cell.kind().hasValue() && Cells.keepsRowAlive(cell.column())) {
                latest = Math.max(latest, cell.timestamp());
            }
        }
        return latest;
    }

    /** Whether it is live, or was before it expired. */
    public boolean hasValues() {
        return cells.isLive(0);
    }

    /** For a row of a view that has values: what deletes it. */
    public LoneRow ended(long now) {
        CellReader life = cells.find(Cells.LIFE);
        var out = new CellWriter(48);
        if (life != null && Life.isOfCell(life.path())) {
            out.tombstone(Cells.LIFE, Life.endOf(life.path()), life.timestamp(), now);
        } else {
            out.erasure(Cells.ROW, lastWritten(), now);
            Optional.ofNullable(life).ifPresent(out::copy);
        }
        return new LoneRow(address, out.finish());
    }

    /** One, unless the row has grown too large for that. */
    public List<Mutation> mutations(TableId table) {
        if (cells.bytes().length() <= PIECE_BYTES) {
            return List.of(mutation(table, cells));
        }
        CellReader life = cells.find(Cells.LIFE);
        List<Mutation> pieces = new ArrayList<>();
        var piece = new CellWriter(PIECE_BYTES);
        long size = 0;
        for (CellReader cell = cells.reader(); cell.next(); ) {
            int more = cell.path().length() + cell.value().length() + 2 * Long.BYTES;
            if (size > 0 && size + more > PIECE_BYTES && cell.column() > Cells.LIFE) {
                pieces.add(mutation(table, piece.finish()));
                piece = new CellWriter(PIECE_BYTES);
                Optional.ofNullable(life).ifPresent(piece::copy);
                size = 0;
            }
            piece.copy(cell);
            size += more;
        }
        pieces.add(mutation(table, piece.finish()));
        return pieces;
    }

    private Mutation mutation(TableId table, Cells content) {
        return Mutation.of(
                table,
                new ChunkWriter(content.bytes().length() + 96)
                        .partition(address.key(), Deletion.NONE, Cells.NONE)
                        .add(new Row(address.place(), content))
                        .finish());
    }

    private static Cells under(Deletion deletion, Cells cells) {
        return deletion.isNone()
                ? cells
                : Merge.cells(
                        cells,
                        new CellWriter(24)
                                .erasure(Cells.ROW, deletion.timestamp(), deletion.deletedAt())
                                .finish(),
                        Deletion.NONE);
    }
}
