package dev.ringfort.core.index;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Index;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.type.ElementCell;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.core.type.Type;
import java.util.List;

/**
 * Gives the <i>terms</i> under which one index lists rows. A term is the {@link SortKey} of a value, or of a map's key and
 * then its value, cut off after {@link #LONGEST} bytes. So terms compare as their values do, and none is a prefix of
 * another. Index files hold them, so this is a stored format. Immutable.
 */
public final class Terms {
    static final int LONGEST = 256;

    private final Index index;
    private final Column column;
    private final Folding folding;

    /** For a column of the primary key, all of its kind. */
    private final List<Column> key;

    public Terms(Table table, Index index) {
        this.index = index;
        column = table.column(index.column());
        folding = Folding.of(index);
        key = column.isPrimaryKey() ? table.columns(column.kind()) : List.of();
    }

    public static List<Terms> of(Table table) {
        return table.indexes().stream().map(index -> new Terms(table, index)).toList();
    }

    public TableId id() {
        return index.id();
    }

    public Folding folding() {
        return folding;
    }

    /** Whether it lists partitions, and not rows. */
    public boolean listsPartitions() {
        return column.kind() == Column.Kind.PARTITION_KEY || column.kind() == Column.Kind.STATIC;
    }

    /** The term of a value, or of an element or key, whichever the index lists. */
    public Bytes of(Bytes value) {
        Type type = switch (index.aspect()) {
            case VALUE, FULL -> column.type();
            case KEYS -> column.type().part(0);
            case VALUES, ENTRIES -> column.type().part(1);
        };
        return term(new Encoder(value.length() + 4), type, folding.apply(value));
    }

    public Bytes ofEntry(Bytes key, Bytes value) {
        var out = new Encoder();
        SortKey.write(column.type().part(0), false, key, out);
        return term(out, column.type().part(1), value);
    }

    /** For an index that {@link #listsPartitions}. */
    public Cursor<Bytes> in(Partition partition) {
        return column.kind() == Column.Kind.STATIC
                ? in(partition.statics())
                : Cursor.over(List.of(of(partition.key().values(key.size()).get(key.indexOf(column)))));
    }

    /** For any other. */
    public Cursor<Bytes> in(Row row) {
        if (column.kind() == Column.Kind.REGULAR) {
            return in(row.cells());
        }
        var in = new Decoder(row.place().bytes());
        Bytes value = Bytes.EMPTY;
        for (Column next : key.subList(0, key.indexOf(column) + 1)) {
            value = SortKey.read(next.type(), next.descending(), in);
        }
        return Cursor.over(List.of(of(value)));
    }

    private Cursor<Bytes> in(Cells cells) {
        CellReader cell = cells.reader();
        return () -> {
            while (cell.next() && cell.column() <= column.id()) {
                if (cell.column() == column.id() && cell.kind().hasValue()) {
                    return of(cell);
                }
            }
            return null;
        };
    }

    private Bytes of(CellReader cell) {
        return switch (column.type()) {
            case Type.SetOf(Type element, boolean frozen) when !frozen -> of(ElementCell.key(element, cell.path()));
            case Type.MapOf(Type keyType, var _, boolean frozen)
            when !frozen ->
                switch (index.aspect()) {
                    case KEYS -> of(ElementCell.key(keyType, cell.path()));
                    case ENTRIES ->
                        ofEntry(ElementCell.key(keyType, cell.path()), ElementCell.value(keyType, cell.value()));
                    default -> of(ElementCell.value(keyType, cell.value()));
                };
            default -> of(cell.value());
        };
    }

    private static Bytes term(Encoder out, Type type, Bytes value) {
        SortKey.write(type, false, value, out);
        return out.toBytes().slice(0, Math.min(out.size(), LONGEST));
    }
}
