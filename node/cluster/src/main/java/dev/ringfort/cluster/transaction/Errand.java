package dev.ringfort.cluster.transaction;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.replica.Floors;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A write that needs no quorum, but that one replica, its leader, must see first.
 *
 * @param update of one partition, and not empty
 * @param counts whether it holds the deltas of {@link Increments}
 * @param graceSeconds the table's. An older effect is not written again, since a delete of it may have been purged
 */
public record Errand(
        Update update, boolean counts, @Nullable Claim claim, int graceSeconds) {
    private record Plain(TableId table, PartitionKey key, Update update) implements Transaction {
        @Override
        public List<Query> reads() {
            return List.of();
        }

        @Override
        public CompletableFuture<Decision> decide(Occasion occasion) {
            return completedFuture(Decision.writing(update));
        }
    }

    public TableId table() {
        return update.table();
    }

    public PartitionKey key() {
        return requireNonNull(update.data().partitions().next()).key();
    }

    public Errand claimedBy(Claim other) {
        return new Errand(update, counts, other, graceSeconds);
    }

    /** What the leader runs, at this second. */
    public Transaction in(Journal journal, long now) {
        Transaction work = counts ? new Increments(update, now) : new Plain(table(), key(), update);
        return claim == null ? work : new Keyed(work, claim, journal, Math.max(graceSeconds, Floors.SECONDS_IN_FLIGHT));
    }

    public void encode(Encoder out) {
        update.encode(out);
        out.bool(counts).nullable(claim, Claim::encode).varint(graceSeconds);
    }

    public static Errand decode(Decoder in) {
        return new Errand(Update.decode(in), in.bool(), in.nullable(Claim::decode), in.count());
    }
}
