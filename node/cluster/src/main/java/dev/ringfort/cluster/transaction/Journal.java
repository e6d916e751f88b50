package dev.ringfort.cluster.transaction;

import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Cells;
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
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;

/**
 * The rows that a keyspace's journal has for one partition of a table. They lie under the same partition key, so they are
 * logged, repaired and moved as data is, and one mutation can change both. This is a stored format.
 *
 * <pre>
 * clustering = 0x40 kind:u8 0x40 table:i64 name:bytes
 * </pre>
 *
 * @param id the journal's
 */
public record Journal(TableId id, TableId table, PartitionKey key) {
    private static final int COMPONENT = 0x40;

    public enum Kind {
        /** What an acceptor has promised and accepted. */
        BALLOTS(0),
        /** That the proposal of one ballot has taken effect. */
        MARK(1),
        /** The outcome for an idempotency key. */
        RECEIPT(2);

        private final int code;

        Kind(int code) {
            this.code = code;
        }

        /** The rows of this kind, of any table. */
        public Slice slice() {
            return Slice.of(Clustering.close(prefix(), Clustering.ROW));
        }

        private Encoder prefix() {
            return new Encoder().u8(COMPONENT).u8(code);
        }
    }

    /** What the place of a row says. */
    public record Heading(TableId table, Bytes name) {
        public static Heading of(Clustering place) {
            var in = new Decoder(place.bytes().slice(3, place.bytes().length()));
            return new Heading(TableId.decode(in), in.bytes());
        }
    }

    /** For a table that exists. */
    public static Journal of(TableId table, PartitionKey key, Placement placement) {
        return new Journal(placement.journalOf(table), table, key);
    }

    public Clustering place(Kind kind, Bytes name) {
        return Clustering.close(kind.prefix().u8(COMPONENT).i64(table.value()).bytes(name), Clustering.ROW);
    }

    public Query query(Collection<Clustering> places, long now) {
        List<Slice> slices = new ArrayList<>(places.size());
        for (Clustering place : new TreeSet<>(places)) {
            slices.add(Slice.of(place));
        }
        return new Query(id, new Scope.Key(key), slices, Direction.FORWARD, null, Integer.MAX_VALUE, now);
    }

    public Update update(Clustering place, Cells cells) {
        return new Update(
                id,
                new ChunkWriter(cells.bytes().length() + 64)
                        .partition(key, Deletion.NONE, Cells.NONE)
                        .add(new Row(place, cells))
                        .finish());
    }

    public static List<Row> rowsOf(Partition partition) {
        List<Row> rows = new ArrayList<>(2);
        Cursor<Entry> entries = partition.entries();
        for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
            if (entry instanceof Row row && !row.cells().isEmpty()) {
                rows.add(row);
            }
        }
        return rows;
    }

    public void encode(Encoder out) {
        id.encode(out);
        table.encode(out);
        key.encode(out);
    }

    public static Journal decode(Decoder in) {
        return new Journal(TableId.decode(in), TableId.decode(in), PartitionKey.decode(in));
    }
}
