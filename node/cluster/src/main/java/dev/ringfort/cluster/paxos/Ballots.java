package dev.ringfort.cluster.paxos;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import org.jspecify.annotations.Nullable;

/**
 * What an acceptor remembers of one partition. A ballot is a timestamp in microseconds.
 *
 * <p>This is a stored format: a row of the journal, whose name is the realm. Each cell has its ballot for a timestamp, so
 * the merge that repair and moves use keeps the latest. All but an open proposal are tombstones, and are purged as any are.
 *
 * <pre>
 * column 8 = the promise: a tombstone
 * column 9 = madeAt:varint mutation, or a tombstone once it is not open
 * </pre>
 */
public record Ballots(long promised, Accepted accepted) {
    static final Ballots NONE = new Ballots(0, Accepted.NOTHING);

    private static final int PROMISED = Cells.FIRST_USER_COLUMN;
    private static final int ACCEPTED = PROMISED + 1;
    private static final long MICROS_PER_SECOND = 1_000_000;

    public static Ballots of(Cells row) {
        Ballots found = NONE;
        for (CellReader cell = row.reader(); cell.next(); ) {
            Proposal open = cell.kind().hasValue() ? Proposal.decode(new Decoder(cell.value())) : null;
            found = found.max(new Ballots(
                    cell.timestamp(),
                    cell.column() == ACCEPTED ? new Accepted(cell.timestamp(), open) : Accepted.NOTHING));
        }
        return found;
    }

    /** Stands in for all that may have been purged: see {@link #tombstone}. */
    static Ballots purgedBefore(long second) {
        return new Ballots(second * MICROS_PER_SECOND, Accepted.NOTHING);
    }

    Ballots max(Ballots other) {
        return new Ballots(Math.max(promised, other.promised), accepted.max(other.accepted));
    }

    static Cells promising(long ballot, long now) {
        return tombstone(PROMISED, ballot, now);
    }

    static Cells accepting(long ballot, @Nullable Proposal open, long now) {
        if (open == null) {
            return tombstone(ACCEPTED, ballot, now);
        }
        var value = new Encoder();
        open.encode(value);
        return new CellWriter(value.size() + 32)
                .value(ACCEPTED, Bytes.EMPTY, value.toBytes(), ballot, 0, 0)
                .finish();
    }

    static Cells mark(long ballot, long now) {
        return tombstone(Cells.FIRST_USER_COLUMN, ballot, now);
    }

    /** It is dated after its ballot, whatever the clock says, so the purge horizon passes the ballot before it goes. */
    private static Cells tombstone(int column, long ballot, long now) {
        return new CellWriter(32)
                .tombstone(column, Bytes.EMPTY, ballot, Math.max(now, ballot / MICROS_PER_SECOND + 1))
                .finish();
    }
}
