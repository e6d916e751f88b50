package dev.ringfort.cluster.sim;

import dev.ringfort.cluster.transaction.Journal;
import dev.ringfort.cluster.transaction.Transaction;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A transaction on a list of numbers in one cell. It appends one, unless that is zero, and its outcome is the whole list. */
public record Appends(TableId table, PartitionKey key, int number) implements Transaction {
    public static List<Integer> listOf(Bytes outcome) {
        return new Decoder(outcome).list(Decoder::count);
    }

    @Override
    public List<Query> reads() {
        return List.of(Query.everything(table, new Scope.Key(key), 0));
    }

    @Override
    public CompletableFuture<Decision> decide(Occasion occasion) {
        return occasion.snapshot().readAll(reads().getFirst()).thenApply(partition -> {
            List<Integer> list = new ArrayList<>();
            for (Row row : Journal.rowsOf(partition)) {
                for (CellReader cell = row.cells().reader(); cell.next(); ) {
                    list.addAll(listOf(cell.value()));
                }
            }
            if (number == 0) {
                return Decision.only(encode(list));
            }
            list.add(number);
            Cells cells = new CellWriter(32)
                    .value(Cells.FIRST_USER_COLUMN, Bytes.EMPTY, encode(list), occasion.timestamp(), 0, 0)
                    .finish();
            return new Decision(encode(list), List.of(update(table, key, cells)));
        });
    }

    static Update update(TableId table, PartitionKey key, Cells cells) {
        return new Update(
                table,
                new ChunkWriter(64)
                        .partition(key, Deletion.NONE, Cells.NONE)
                        .add(new Row(Clustering.SOLE_ROW, cells))
                        .finish());
    }

    private static Bytes encode(List<Integer> list) {
        return new Encoder().list(list, (each, out) -> out.varint(each)).toBytes();
    }
}
