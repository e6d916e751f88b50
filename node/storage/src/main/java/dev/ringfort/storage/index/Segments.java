package dev.ringfort.storage.index;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.index.Posting;
import dev.ringfort.core.index.Postings;
import dev.ringfort.core.index.Terms;
import dev.ringfort.storage.fragment.FragmentReader;
import dev.ringfort.storage.fragment.Fragments;
import dev.ringfort.storage.sstable.Access;
import dev.ringfort.storage.sstable.SsTable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The content of an SSTable's index file, which is an SSTable too. Each of its partitions is a <i>segment</i>: as many
 * consecutive postings as can be sorted in memory, as the places of its rows, and then a {@link Guide} to them. A
 * segment's key is its number, under the last token that it covers. For one thread.
 */
public final class Segments implements Cursor<Partition> {
    private static final int BATCHES = 8;

    /** Rows that hold nothing would not be written. */
    private static final Cells PRESENT = new CellWriter(16)
            .value(Cells.ROW, Bytes.EMPTY, Bytes.EMPTY, 0, 0, 0)
            .finish();

    private final Cursor<Bytes> postings;
    private final Token lastToken;
    private final long mostBytes;
    private int number;
    private boolean ended;

    /** The checkpoint runs often, and may abandon the work by throwing. */
    public Segments(Terms terms, SsTable file, long mostBytes, Runnable checkpoint) {
        this.mostBytes = mostBytes;
        lastToken = file.tokens().end();
        Cursor<Partition> partitions = file.scan(TokenRange.ALL, FragmentReader.EVERYTHING, Access.DISK);
        postings = new Postings(terms, () -> {
            checkpoint.run();
            return partitions.next();
        });
    }

    @Override
    public @Nullable Partition next() {
        if (ended) {
            return null;
        }
        var sorted = new SortedPostings(mostBytes / BATCHES);
        Bytes posting = postings.next();
        for (; posting != null; posting = postings.next()) {
            sorted.add(posting);
            if (sorted.bytes() >= mostBytes) {
                break;
            }
        }
        ended = posting == null;
        var key = new PartitionKey(
                posting == null ? lastToken : Posting.token(posting),
                new Encoder().i32(number++).toBytes());
        return of(key, sorted);
    }

    /** The guide must know how the postings fall into fragments, so they are cut once for it, before the file does so. */
    static Partition of(PartitionKey key, SortedPostings sorted) {
        var guide = new Guide(key, countTerms(sorted.read()));
        Fragments.split(new Partition(key, Deletion.NONE, guide.statics(), rowsOf(sorted.read())), guide::note);
        Cursor<Entry> rows = Cursor.concat(List.of(rowsOf(sorted.read()), guide.rows()), part -> part);
        return new Partition(key, Deletion.NONE, guide.statics(), rows);
    }

    private static int countTerms(Cursor<Bytes> sorted) {
        int count = 0;
        Bytes last = Bytes.EMPTY;
        for (Bytes posting = sorted.next(); posting != null; posting = sorted.next()) {
            Bytes term = Posting.term(posting);
            count += term.equals(last) ? 0 : 1;
            last = term;
        }
        return count;
    }

    private static Cursor<Entry> rowsOf(Cursor<Bytes> sorted) {
        return () -> {
            Bytes posting = sorted.next();
            return posting == null ? null : new Row(new Clustering(posting), PRESENT);
        };
    }
}
