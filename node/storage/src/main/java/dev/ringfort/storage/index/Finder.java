package dev.ringfort.storage.index;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.index.Criterion;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.index.Posting;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.index.Terms;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.storage.compaction.Piece;
import dev.ringfort.storage.compaction.Run;
import dev.ringfort.storage.memtable.MemoryIndex;
import dev.ringfort.storage.memtable.Memtable;
import dev.ringfort.storage.sstable.Access;
import dev.ringfort.storage.sstable.DamagedFileException;
import dev.ringfort.storage.sstable.SsTable;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Finds one criterion's next hits in a table's memtables and runs, with bounded work. A source is read through its index
 * if it has one, and otherwise row by row. For one thread.
 */
public final class Finder {
    /** What one memtable or run may cost, in postings or small rows. The search then ends where that has come to. */
    private static final int MOST_STEPS = 32_768;

    private static final int STEPS_OF_A_FILE = 512;
    private static final int BYTES_OF_A_STEP = 128;
    private static final int FEW_POSTINGS = 1024;

    private final Search search;
    private final Criterion criterion;
    private final Terms terms;
    private final Access access;
    private final BiConsumer<SsTable, DamagedFileException> whenDamaged;
    private final Shortlist shortlist;
    private final boolean inOrder;
    private final Slice wanted;
    private long steps;

    /** @param whenDamaged is told of an SSTable whose index file is damaged */
    public Finder(
            Search search,
            Criterion criterion,
            Terms terms,
            Access access,
            BiConsumer<SsTable, DamagedFileException> whenDamaged) {
        this.search = search;
        this.criterion = criterion;
        this.terms = terms;
        this.access = access;
        this.whenDamaged = whenDamaged;
        shortlist = new Shortlist(search);
        inOrder = criterion.isOneTerm();
        wanted = inOrder ? criterion.postingsFrom(shortlist.start()) : criterion.postings();
    }

    public void lookIn(Memtable memtable) {
        steps = 0;
        MemoryIndex index = memtable.index(terms.id());
        if (index == null || !tookAll(index.within(wanted), TokenRange.ALL, index.size())) {
            scan(memtable::scan);
        }
    }

    public void lookIn(Run run) {
        steps = 0;
        for (Piece piece : run.piecesFrom(shortlist.start().key().token())) {
            Token before = piece.tokens().start();
            if (before.compareTo(shortlist.lastToken()) >= 0) {
                return;
            }
            if (steps >= MOST_STEPS) {
                shortlist.endAt(Position.past(before, Direction.FORWARD));
                return;
            }
            if (search.tokens().overlaps(piece.tokens())) {
                steps += STEPS_OF_A_FILE;
                if (!tookIndexOf(piece)) {
                    scan(query -> piece.scan(query, access.afresh()));
                }
            }
        }
    }

    public Hits finish() {
        return shortlist.finish();
    }

    private boolean tookIndexOf(Piece piece) {
        SsTable index = piece.file().companion(terms.id());
        if (index == null || !index.references().tryAcquire()) {
            return false;
        }
        try {
            return tookSegments(index, piece);
        } catch (DamagedFileException damage) {
            whenDamaged.accept(piece.file(), damage);
            return false;
        } finally {
            index.references().release();
        }
    }

    private boolean tookSegments(SsTable index, Piece piece) {
        long from = Math.max(
                piece.tokens().start().value() + 1,
                shortlist.start().key().token().value());
        Cursor<Segment> segments = Segment.in(index.from(from, access));
        for (Segment segment = segments.next(); segment != null; segment = segments.next()) {
            Cursor<Bytes> postings = inOrder
                    ? segment.within(wanted, criterion.postings().start().bytes())
                    : segment.within(wanted);
            if (!tookAll(postings, piece.tokens(), piece.file().contents().items())) {
                return false;
            }
            Token covered = segment.lastToken();
            if (covered.compareTo(shortlist.lastToken()) > 0
                    || covered.compareTo(piece.tokens().end()) > 0) {
                break;
            }
            // The next segment may go on with the same token.
            if (steps >= MOST_STEPS && covered.value() > from) {
                shortlist.endAt(Position.past(new Token(covered.value() - 1), Direction.FORWARD));
                break;
            }
        }
        return true;
    }

    /**
     * The postings of a range of terms are not in the table's order, so each search must go through all of them. Where they
     * are so many, reading the rows in order finds the wanted number sooner, and this gives up.
     */
    private boolean tookAll(Cursor<Bytes> postings, TokenRange counted, long rows) {
        if (inOrder) {
            takeInOrder(postings, counted);
            return true;
        }
        long most = Math.max(FEW_POSTINGS, (long) Math.sqrt((double) rows * search.wantedHits()));
        long taken = 0;
        for (Bytes posting = postings.next(); posting != null; posting = postings.next()) {
            if (++taken > most) {
                return false;
            }
            Token token = Posting.token(posting);
            if (counted.contains(token) && shortlist.mayWant(token)) {
                shortlist.offer(Posting.position(posting));
            }
        }
        steps += taken;
        return true;
    }

    private void takeInOrder(Cursor<Bytes> postings, TokenRange counted) {
        for (Bytes posting = postings.next(); posting != null; posting = postings.next()) {
            Position hit = Posting.position(posting);
            if (shortlist.endsBefore(hit) || hit.key().token().compareTo(counted.end()) > 0) {
                return;
            }
            if (counted.contains(hit.key().token())) {
                shortlist.offer(hit);
            }
            spend(posting.length(), hit);
        }
    }

    private void scan(Function<Query, Cursor<Partition>> source) {
        var tokens = new TokenRange(search.tokens().ranges().getFirst().start(), shortlist.lastToken());
        List<Slice> slices = terms.listsPartitions() ? List.of() : Query.EVERY_ROW;
        Cursor<Partition> partitions = source.apply(new Query(
                search.table(),
                new Scope.Range(tokens),
                slices,
                Direction.FORWARD,
                search.after(),
                Integer.MAX_VALUE,
                0));
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            var whole = new Position(partition.key(), Clustering.END);
            if (terms.listsPartitions()) {
                consider(whole, terms.in(partition));
            } else if (shortlist.mayWant(partition.key().token())) {
                scanRows(partition);
            }
            spend(partition.statics().bytes().length(), whole);
            if (shortlist.endsBefore(whole)) {
                return;
            }
        }
    }

    private void scanRows(Partition partition) {
        Cursor<Entry> entries = partition.entries();
        for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
            if (entry instanceof Row row) {
                var position = new Position(partition.key(), row.place());
                if (shortlist.endsBefore(position)) {
                    return;
                }
                consider(position, terms.in(row));
                spend(row.cells().bytes().length(), position);
            }
        }
    }

    private void consider(Position position, Cursor<Bytes> itsTerms) {
        for (Bytes term = itsTerms.next(); term != null; term = itsTerms.next()) {
            if (criterion.admits(term)) {
                shortlist.offer(detached(position));
                return;
            }
        }
    }

    /** Counts the reading of so many bytes at the position, and ends the search after it if that was too much. */
    private void spend(int bytes, Position position) {
        steps += 1 + bytes / BYTES_OF_A_STEP;
        if (steps >= MOST_STEPS && Hits.ORDER.compare(shortlist.start(), position) < 0) {
            shortlist.endAt(detached(Shortlist.cutAfter(position)));
        }
    }

    /** So that it does not keep the row's block alive. */
    private static Position detached(Position position) {
        return new Position(
                new PartitionKey(position.key().token(), position.key().bytes().detached()),
                new Clustering(position.cut().bytes().detached()));
    }
}
