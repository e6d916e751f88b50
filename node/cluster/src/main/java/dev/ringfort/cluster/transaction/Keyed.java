package dev.ringfort.cluster.transaction;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Runs a transaction unless its key has a receipt, and writes the receipt with its effect. This is a stored format: the
 * row's name is the key, and its cells expire.
 *
 * <pre>
 * column 8 = fingerprint:bytes outcome:bytes
 * column 9 = effect:list(update)
 * </pre>
 *
 * @param effectSeconds how long the effect is kept too, for a retry to write again. Zero if a receipt is certain to be
 *     on no fewer replicas than its effect
 */
public record Keyed(Transaction work, Claim claim, Journal journal, int effectSeconds) implements Transaction {
    private static final int OUTCOME = Cells.FIRST_USER_COLUMN;
    private static final int EFFECT = OUTCOME + 1;

    @Override
    public TableId table() {
        return work.table();
    }

    @Override
    public PartitionKey key() {
        return work.key();
    }

    @Override
    public List<Query> reads() {
        return Stream.concat(Stream.of(query()), work.reads().stream()).toList();
    }

    @Override
    public CompletableFuture<Decision> decide(Occasion occasion) {
        return occasion.snapshot().readAll(query()).thenCompose(found -> {
            Cells receipt =
                    Journal.rowsOf(found).stream().map(Row::cells).findFirst().orElse(Cells.NONE);
            CellReader first = receipt.reader();
            boolean any = first.next();
            if (any && first.isLive(claim.now())) {
                return completedFuture(again(receipt));
            }
            long timestamp = Math.max(occasion.timestamp(), any ? first.timestamp() + 1 : Long.MIN_VALUE);
            return work.decide(occasion)
                    .thenApply(decision -> decision.and(journal.update(place(), receipt(decision, timestamp))));
        });
    }

    private Decision again(Cells receipt) {
        CellReader cell = receipt.reader();
        var _ = cell.next();
        var in = new Decoder(cell.value());
        if (!in.bytes().equals(claim.fingerprint())) {
            throw new Claim.TakenException();
        }
        Bytes outcome = in.bytes();
        return cell.next() && cell.isLive(claim.now())
                ? new Decision(outcome, new Decoder(cell.value()).list(Update::decode))
                        .and(journal.update(place(), receipt))
                : Decision.only(outcome);
    }

    /** A TTL starts at the beginning of the second, so one more makes the window whole. */
    private Cells receipt(Decision decision, long timestamp) {
        Bytes outcome = new Encoder()
                .bytes(claim.fingerprint())
                .bytes(decision.outcome())
                .toBytes();
        var out = new CellWriter(outcome.length() + 32)
                .value(OUTCOME, Bytes.EMPTY, outcome, timestamp, claim.windowSeconds() + 1, claim.now());
        if (effectSeconds > 0) {
            Bytes effect = new Encoder().list(decision.writes(), Update::encode).toBytes();
            out.value(
                    EFFECT,
                    Bytes.EMPTY,
                    effect,
                    timestamp,
                    Math.min(effectSeconds, claim.windowSeconds() + 1),
                    claim.now());
        }
        return out.finish();
    }

    private Query query() {
        return journal.query(List.of(place()), claim.now());
    }

    private Clustering place() {
        return journal.place(Journal.Kind.RECEIPT, claim.key());
    }
}
