package dev.ringfort.core.schema;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.type.ElementCell;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.core.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the values of a table's primary key into a partition key and a place, and back. Immutable. */
public final class Keys {
    /** The most bytes of a partition key, and of the clustering values together. */
    public static final int LONGEST = 65_535;

    private final List<Column> partition;
    private final List<Column> clustering;
    private final boolean spelled;

    public Keys(Table table) {
        partition = table.partitionKey();
        clustering = table.clustering();
        spelled = clustering.stream().anyMatch(column -> holdsDecimal(column.type()));
    }

    public List<Column> partition() {
        return partition;
    }

    public List<Column> clustering() {
        return clustering;
    }

    /** The bytes that give a key its token, as drivers compute them: one value as it is, or several framed. */
    public static Bytes routingKey(List<Bytes> values) {
        if (values.size() == 1) {
            return values.getFirst();
        }
        var out = new Encoder();
        for (Bytes value : values) {
            out.u8(value.length() >> Byte.SIZE).u8(value.length()).raw(value).u8(0);
        }
        return out.toBytes();
    }

    public static long sizeOf(List<Bytes> values) {
        long size = 0;
        for (int i = 0; i < values.size(); i++) {
            size += values.get(i).length();
        }
        return size;
    }

    /**
     * The row with these clustering values, or a cut beside the rows that begin with them.
     *
     * @param closing {@link Clustering#ROW}, {@link Clustering#BEFORE} or {@link Clustering#AFTER}
     */
    public Clustering place(List<Bytes> values, int closing) {
        var out = new Encoder((int) sizeOf(values) + 3 * values.size() + 1);
        for (int i = 0; i < values.size(); i++) {
            Column column = clustering.get(i);
            SortKey.write(column.type(), column.descending(), values.get(i), out);
        }
        return Clustering.close(out, closing);
    }

    /** What a write of the row puts in {@link Cells#SPELLING}, if the table needs it. */
    public @Nullable Bytes spelling(List<Bytes> values) {
        if (!spelled) {
            return null;
        }
        var out = new Encoder();
        for (int i = 0; i < values.size(); i++) {
            Type type = clustering.get(i).type();
            if (ElementCell.keepsSpelling(type)) {
                out.bytes(holdsDecimal(type) ? values.get(i) : Bytes.EMPTY);
            }
        }
        return out.toBytes();
    }

    /** Puts each value where its column is in {@link Table#columns}. */
    public void split(PartitionKey key, @Nullable Bytes[] slots) {
        List<Bytes> values = key.values(partition.size());
        for (int i = 0; i < values.size(); i++) {
            slots[i] = values.get(i);
        }
    }

    /** Puts each value where its column is in {@link Table#columns}. */
    public void split(Clustering row, @Nullable Bytes spelling, @Nullable Bytes[] slots) {
        var in = new Decoder(row.bytes());
        Decoder spellings = spelling == null ? null : new Decoder(spelling);
        for (int i = 0; i < clustering.size(); i++) {
            Column column = clustering.get(i);
            Bytes value = SortKey.read(column.type(), column.descending(), in);
            Bytes written =
                    spellings != null && ElementCell.keepsSpelling(column.type()) ? spellings.bytes() : Bytes.EMPTY;
            slots[partition.size() + i] = written.isEmpty() ? value : written;
        }
    }

    private static boolean holdsDecimal(Type type) {
        return type == Scalar.DECIMAL || type.parts().stream().anyMatch(Keys::holdsDecimal);
    }
}
