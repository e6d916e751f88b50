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
import dev.ringfort.storage.sstable.Access;
import dev.ringfort.storage.sstable.SsTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The content of an SSTable's index file, which is an SSTable too. Each of its partitions is a <i>segment</i>: as many
 * consecutive postings as can be sorted in memory, as the places of its rows. A segment's key is its number, under the
 * last token that it covers. For one thread.
 */
public final class Segments implements Cursor<Partition> {
    /** Roughly what a posting takes on the heap beside its bytes. */
    private static final int OVERHEAD = 72;

    /** Rows and partitions that hold nothing would not be written. */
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
        List<Bytes> segment = new ArrayList<>();
        for (long bytes = 0; bytes < mostBytes && !ended; ) {
            Bytes posting = postings.next();
            if (posting == null) {
                ended = true;
            } else {
                segment.add(posting);
                bytes += OVERHEAD + posting.length();
            }
        }
        var key = new PartitionKey(
                ended ? lastToken : Posting.token(segment.getLast()),
                new Encoder().i32(number++).toBytes());
        Collections.sort(segment);
        return new Partition(key, Deletion.NONE, PRESENT, rowsOf(segment));
    }

    /** A list may hold a value twice. */
    private static Cursor<Entry> rowsOf(List<Bytes> sorted) {
        Iterator<Row> rows = IntStream.range(0, sorted.size())
                .filter(i -> i == 0 || !sorted.get(i).equals(sorted.get(i - 1)))
                .mapToObj(i -> new Row(new Clustering(sorted.get(i)), PRESENT))
                .iterator();
        return () -> rows.hasNext() ? rows.next() : null;
    }
}
