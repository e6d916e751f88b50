package dev.ringfort.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
import java.util.SortedMap;
import java.util.TreeMap;

/** A table used as numbered registers, each holding a number that is also its write's timestamp. */
public record Registers(TableId table) {
    public static final long UNSET = 0;

    public static PartitionKey key(int register) {
        return PartitionKey.of(new Encoder().i32(register).toBytes());
    }

    public Mutation set(int register, long value) {
        return set(register, value, Bytes.EMPTY);
    }

    public Mutation set(int register, long value, Bytes padding) {
        Cells cells = new CellWriter(32)
                .value(Cells.FIRST_USER_COLUMN, Bytes.EMPTY, padding, value, 0, 0)
                .finish();
        return Mutation.of(
                table,
                new ChunkWriter(64)
                        .partition(key(register), Deletion.NONE, Cells.NONE)
                        .add(new Row(Clustering.SOLE_ROW, cells))
                        .finish());
    }

    /** Deletes the register as of the value, at the second. */
    public Mutation delete(int register, long value, long second) {
        return Mutation.of(
                table,
                new ChunkWriter(64)
                        .partition(key(register), new Deletion(value, second), Cells.NONE)
                        .finish());
    }

    public Query get(int register) {
        return Query.everything(table, new Scope.Key(key(register)), 0);
    }

    public Query all() {
        return Query.everything(table, new Scope.Range(TokenRange.ALL), 0);
    }

    public static long valueOf(Chunk data) {
        return valuesOf(data).values().stream().findFirst().orElse(UNSET);
    }

    public static SortedMap<Integer, Long> valuesOf(Chunk data) {
        SortedMap<Integer, Long> values = new TreeMap<>();
        Cursor<Partition> partitions = data.partitions();
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            CellReader cell = ((Row) partition.entries().next()).cells().reader();
            assertThat(cell.next()).isTrue();
            values.put(new Decoder(partition.key().bytes()).i32(), cell.timestamp());
        }
        return values;
    }
}
