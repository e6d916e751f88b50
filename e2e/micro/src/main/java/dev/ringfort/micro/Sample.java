package dev.ringfort.micro;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.type.Numbers;

/** Rows of five columns of 34 bytes. */
final class Sample {
    private static final int COLUMNS = 5;
    static final Bytes VALUE = Bytes.wrap(new byte[34]);

    private Sample() {}

    static PartitionKey key(long number) {
        return PartitionKey.of(Numbers.ofLong(number));
    }

    static Clustering place(long number) {
        return Clustering.close(new Encoder().u8(0x40).i64(number), Clustering.ROW);
    }

    static Cells cells(long timestamp) {
        var cells = new CellWriter(256);
        for (int i = 0; i < COLUMNS; i++) {
            cells.value(Cells.FIRST_USER_COLUMN + i, Bytes.EMPTY, VALUE, timestamp, 0, 0);
        }
        return cells.finish();
    }

    static Chunk partition(long key, int rows, long timestamp) {
        ChunkWriter out = new ChunkWriter(256).partition(key(key), Deletion.NONE, Cells.NONE);
        for (int row = 0; row < rows; row++) {
            out.add(new Row(place(row), cells(timestamp)));
        }
        return out.finish();
    }

    static Query query(long key) {
        return Query.everything(new TableId(1), new Scope.Key(key(key)), 0);
    }
}
