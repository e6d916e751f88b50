package dev.ringfort.storage.compaction;

import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.request.Query;
import dev.ringfort.storage.sstable.Access;
import dev.ringfort.storage.sstable.SsTable;
import java.util.List;

/**
 * The part of a file that counts. Cutting a piece writes no data, so a compaction can hand over its work file by file,
 * and a range can be dropped or marked as repaired at once.
 *
 * @param tokens within the file's own
 */
public record Piece(SsTable file, TokenRange tokens) {
    public static Piece of(SsTable file) {
        return new Piece(file, file.tokens());
    }

    public double share() {
        return file.share(tokens);
    }

    public long bytes() {
        return Math.round(share() * file.bytes());
    }

    /** Its parts within the set, some of which may hold nothing. */
    public List<Piece> within(TokenSet kept) {
        return kept.ranges().stream()
                .filter(tokens::overlaps)
                .map(range -> new Piece(file, tokens.within(range)))
                .toList();
    }

    /** Waits for the disk. */
    public boolean mayHoldData() {
        return tokens.equals(file.tokens()) || file.mayHoldAnyOf(tokens);
    }

    public Cursor<Partition> scan(Query query, Access access) {
        return file.scan(tokens, query, access);
    }
}
