package dev.ringfort.cluster.transaction;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Reads one partition and decides what to write to it. It may be asked several times, and one decision at most takes effect. */
public interface Transaction {
    /**
     * One asking.
     *
     * @param timestamp under Paxos, later than that of every transaction before
     * @param shard the share of each counter that nobody else writes meanwhile
     */
    record Occasion(Snapshot snapshot, long timestamp, Bytes shard) {}

    /** What the caller is told, and what is written, all or none. */
    record Decision(Bytes outcome, List<Update> writes) {
        public static Decision only(Bytes outcome) {
            return new Decision(outcome, List.of());
        }

        public static Decision writing(Update update) {
            return new Decision(Bytes.EMPTY, List.of(update));
        }

        public Decision and(Update more) {
            List<Update> all = new ArrayList<>(writes);
            all.add(more);
            return new Decision(outcome, all);
        }
    }

    TableId table();

    PartitionKey key();

    /** The queries that it is likely to ask, whose answers then cost no round trip of their own. */
    List<Query> reads();

    CompletableFuture<Decision> decide(Occasion occasion);
}
