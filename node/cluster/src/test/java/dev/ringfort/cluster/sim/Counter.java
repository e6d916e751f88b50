package dev.ringfort.cluster.sim;

import dev.ringfort.cluster.transaction.Journal;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.type.Numbers;
import java.util.List;

/** A partition that holds one counter. */
public record Counter(TableId table, PartitionKey key) {
    public Update delta(long amount, long timestamp) {
        return Appends.update(
                table,
                key,
                new CellWriter(32)
                        .value(Cells.FIRST_USER_COLUMN, Bytes.utf8("delta"), Numbers.ofLong(amount), timestamp, 0, 0)
                        .finish());
    }

    public Query query() {
        return Query.everything(table, new Scope.Key(key), 0);
    }

    public static long totalOf(Chunk data) {
        Partition partition = data.partitions().next();
        long total = 0;
        for (Row row : partition == null ? List.<Row>of() : Journal.rowsOf(partition)) {
            for (CellReader cell = row.cells().reader(); cell.next(); ) {
                total += cell.kind().hasValue() ? Numbers.read(cell.value()) : 0;
            }
        }
        return total;
    }
}
