package dev.ringfort.cluster.transaction;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.schema.TableId;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A transaction that only reads. Its outcome is the query's page, if it has one. */
public record Look(TableId table, PartitionKey key, List<Query> reads) implements Transaction {
    public static Look at(Query query) {
        return new Look(query.table(), query.lowestKey(), List.of(query));
    }

    public static Page pageOf(Bytes outcome) {
        return Page.decode(new Decoder(outcome));
    }

    @Override
    public CompletableFuture<Decision> decide(Occasion occasion) {
        return reads.isEmpty()
                ? completedFuture(Decision.only(Bytes.EMPTY))
                : occasion.snapshot().read(reads.getFirst()).thenApply(page -> {
                    var out = new Encoder();
                    page.encode(out);
                    return Decision.only(out.toBytes());
                });
    }
}
