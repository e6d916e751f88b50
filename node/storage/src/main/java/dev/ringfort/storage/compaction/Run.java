package dev.ringfort.storage.compaction;

import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.request.Query;
import dev.ringfort.storage.commitlog.LogPosition;
import dev.ringfort.storage.fragment.Bisect;
import dev.ringfort.storage.sstable.Access;
import dev.ringfort.storage.sstable.SsTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pieces in token order, of which no two share a token, so a read of one key looks at one of them at most. Immutable. */
public final class Run {
    private final List<Piece> pieces;
    private final LogPosition upTo;
    private final boolean repaired;
    private final long[] ends;
    private final long bytes;
    private final long firstDeath;

    /**
     * @param upTo no write in the run lies later in the commit log
     * @param repaired whether every replica is known to have all that it holds
     */
    public Run(List<Piece> pieces, LogPosition upTo, boolean repaired) {
        this.pieces = List.copyOf(pieces);
        this.upTo = upTo;
        this.repaired = repaired;
        ends = pieces.stream().mapToLong(piece -> piece.tokens().end().value()).toArray();
        bytes = pieces.stream().mapToLong(Piece::bytes).sum();
        firstDeath = pieces.stream()
                .mapToLong(piece -> piece.file().contents().firstDeath())
                .min()
                .orElse(Long.MAX_VALUE);
    }

    public List<Piece> pieces() {
        return pieces;
    }

    public LogPosition upTo() {
        return upTo;
    }

    public boolean repaired() {
        return repaired;
    }

    public long bytes() {
        return bytes;
    }

    public boolean hasDeathBefore(long second) {
        return firstDeath < second;
    }

    public boolean isEmpty() {
        return pieces.isEmpty();
    }

    public boolean isDamaged() {
        return pieces.stream().anyMatch(piece -> piece.file().isDamaged());
    }

    long largestBlock() {
        return pieces.stream()
                .mapToLong(piece -> piece.file().largestBlock())
                .max()
                .orElse(0);
    }

    public long newestTimestamp() {
        return pieces.stream()
                .mapToLong(piece -> piece.file().contents().newest())
                .max()
                .orElse(Long.MIN_VALUE);
    }

    /** The only file in which the token can count. */
    public @Nullable SsTable fileFor(long token) {
        int index = Bisect.first(0, ends.length, i -> ends[i] >= token);
        return index < ends.length && pieces.get(index).tokens().start().value() < token
                ? pieces.get(index).file()
                : null;
    }

    /** The pieces that reach the token. */
    public List<Piece> piecesFrom(Token token) {
        return pieces.subList(Bisect.first(0, ends.length, i -> ends[i] >= token.value()), ends.length);
    }

    /** The partitions that the query reads, cut to its slices. */
    public Cursor<Partition> scan(Query query, Access access) {
        return Cursor.concat(piecesFrom(query.lowestKey().token()), piece -> piece.scan(query, access));
    }

    /** For each of the runs' files, the tokens for which it counts. */
    public static Map<SsTable, TokenSet> tokensByFile(List<Run> runs) {
        return runs.stream()
                .flatMap(run -> run.pieces.stream())
                .collect(Collectors.groupingBy(
                        Piece::file,
                        LinkedHashMap::new,
                        Collectors.collectingAndThen(
                                Collectors.mapping(Piece::tokens, Collectors.toList()), TokenSet::new)));
    }

    /** Neither may be empty. */
    public boolean endsBefore(Run next) {
        return ends[ends.length - 1] <= next.pieces.getFirst().tokens().start().value();
    }

    /** For a run that it {@link #endsBefore}. */
    public Run followedBy(Run next) {
        return new Run(Stream.concat(pieces.stream(), next.pieces.stream()).toList(), upTo, repaired);
    }

    public Run asRepaired() {
        return repaired ? this : new Run(pieces, upTo, true);
    }

    public Run within(TokenSet kept) {
        return with(piece -> piece.within(kept));
    }

    /** The run with each piece replaced by some that lie within its tokens. It is this one if none changes. */
    public Run with(Function<Piece, List<Piece>> replacement) {
        List<Piece> next = pieces.stream()
                .flatMap(piece -> replacement.apply(piece).stream())
                .toList();
        return next.equals(pieces) ? this : new Run(next, upTo, repaired);
    }
}
