package dev.ringfort.storage.index;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.Murmur3;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.index.Posting;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.storage.fragment.Fragments;
import java.util.List;
import java.util.ListIterator;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * A hash table that tells in which fragment of a segment a term starts, or that the segment lacks it. So a search for one
 * term reads one page, where bisecting would read a block at nearly every step. This is a stored format.
 *
 * <pre>
 * page = (fingerprint:u16 fragment:i32)*
 * </pre>
 *
 * The pages are the segment's last rows, and each ends a fragment, so one is found by counting. For one thread.
 */
final class Guide {
    static final int NOWHERE = Integer.MAX_VALUE;

    private static final int TERMS_OF_A_PAGE = 100;
    private static final int ENTRY_BYTES = Short.BYTES + Integer.BYTES;

    private final PartitionKey key;
    private final List<Encoder> pages;
    private Bytes lastTerm = Bytes.EMPTY;
    private int fragments;

    /** For a segment with so many different terms. */
    Guide(PartitionKey key, int terms) {
        this.key = key;
        pages = Stream.generate(() -> new Encoder(3 * TERMS_OF_A_PAGE * ENTRY_BYTES / 2))
                .limit(Math.ceilDiv(terms, TERMS_OF_A_PAGE))
                .toList();
    }

    /**
     * A fragment that no posting of the term comes before, or {@link #NOWHERE} if the segment has none.
     *
     * @param pages gives the fragment that a page ends
     */
    static int startOf(Bytes term, int pageCount, IntFunction<Chunk> pages) {
        long hash = Murmur3.hash(term);
        Partition fragment =
                requireNonNull(pages.apply(pageOf(hash, pageCount)).partitions().next());
        Bytes page = valueOf(((Row) fragment.entries().toList().getLast()).cells());
        int start = NOWHERE;
        for (int at = 0; at < page.length(); at += ENTRY_BYTES) {
            if (page.getInt(at) >> Short.SIZE == (short) hash) {
                start = Math.min(start, page.getInt(at + Short.BYTES));
            }
        }
        return start;
    }

    /** By a segment's statics. One from before there were guides has none. */
    static int pageCount(Cells statics) {
        Bytes count = valueOf(statics);
        return count.isEmpty() ? 0 : count.getInt(0);
    }

    Cells statics() {
        return cellsOf(Numbers.ofInt(pages.size()));
    }

    /** Takes the segment's next fragment of postings. */
    void note(Chunk fragment) {
        Cursor<Entry> rows = requireNonNull(fragment.partitions().next()).entries();
        for (Entry row = rows.next(); row != null; row = rows.next()) {
            Bytes term = Posting.term(row.place().bytes());
            if (!term.equals(lastTerm)) {
                long hash = Murmur3.hash(term);
                enter(pages.get(pageOf(hash, pages.size())), (short) hash, fragments);
                lastTerm = term;
            }
        }
        fragments++;
    }

    /** Their places lie past {@link Clustering#END}, so no slice of postings has them. */
    Cursor<Entry> rows() {
        ListIterator<Encoder> rest = pages.listIterator();
        return () -> rest.hasNext() ? rowOf(rest.nextIndex(), rest.next()) : null;
    }

    private Row rowOf(int number, Encoder page) {
        while (page.size() < Fragments.fullAt(key)) {
            enter(page, (short) 0, NOWHERE);
        }
        return new Row(
                new Clustering(
                        new Encoder().u8(Clustering.AFTER + 1).i32(number).toBytes()),
                cellsOf(page.toBytes()));
    }

    private static void enter(Encoder page, short fingerprint, int fragment) {
        page.u8(fingerprint >> Byte.SIZE).u8(fingerprint).i32(fragment);
    }

    private static int pageOf(long hash, int pageCount) {
        return (int) (((hash >>> Integer.SIZE) * pageCount) >>> Integer.SIZE);
    }

    private static Cells cellsOf(Bytes value) {
        return new CellWriter(value.length() + 16)
                .value(Cells.ROW, Bytes.EMPTY, value, 0, 0, 0)
                .finish();
    }

    private static Bytes valueOf(Cells cells) {
        CellReader cell = cells.reader();
        return cell.next() ? cell.value() : Bytes.EMPTY;
    }
}
