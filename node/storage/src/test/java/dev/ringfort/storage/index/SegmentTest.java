package dev.ringfort.storage.index;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.index.Criterion;
import dev.ringfort.core.index.Posting;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.storage.fragment.Fragments;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SegmentTest {
    private static final Token TOKEN = new Token(5);
    private static final Cells PRESENT = new CellWriter(16)
            .value(Cells.ROW, Bytes.EMPTY, Bytes.EMPTY, 0, 0, 0)
            .finish();

    /** Segments under one token, which count how often a fragment is read. */
    private static final class Stored implements Fragments {
        private final List<Chunk> fragments = new ArrayList<>();
        private int segments;
        private int reads;

        PartitionKey nextKey() {
            return new PartitionKey(TOKEN, Numbers.ofInt(segments++));
        }

        void add(List<Bytes> postings) {
            var sorted = new SortedPostings(4096);
            postings.forEach(sorted::add);
            Fragments.split(Segments.of(nextKey(), sorted), fragments::add);
        }

        List<Segment> open() {
            return Segment.in(Cursor.over(List.of(this))).toList();
        }

        @Override
        public long token() {
            return TOKEN.value();
        }

        @Override
        public int count() {
            return fragments.size();
        }

        @Override
        public Chunk get(int index) {
            reads++;
            return fragments.get(index);
        }

        @Override
        public boolean mayMixKeys() {
            return segments > 1;
        }
    }

    private final Stored stored = new Stored();

    @ParameterizedTest(name = "{0} terms of {1} rows")
    @CsvSource({"0, 0", "1, 1", "101, 1", "30000, 1", "2000, 10", "3, 3000"})
    void findsEachTermsPostingsInOrderAndOnce(int terms, int rows) {
        List<Bytes> postings = postings(terms, rows);
        List<Bytes> written = new ArrayList<>(postings);
        written.addAll(postings.subList(0, postings.size() / 2));
        Collections.shuffle(written, new Random(1));
        stored.add(written);
        Segment segment = stored.open().getFirst();

        for (int value = 0; value < terms; value++) {
            assertThat(find(segment, 2 * value)).isEqualTo(postings.subList(value * rows, (value + 1) * rows));
            assertThat(find(segment, 2 * value + 1)).isEmpty();
        }
        assertThat(find(segment, 2 * terms)).isEmpty();
        assertThat(segment.within(Slice.ALL).toList())
                .as("without the guide's pages")
                .isEqualTo(postings);
    }

    @Test
    void readsOneFragmentForAMissingTermAndFewForOneThatIsThere() {
        stored.add(postings(20_000, 1));
        Segment segment = stored.open().getFirst();

        stored.reads = 0;
        IntStream.range(0, 1000).forEach(value -> find(segment, 2 * value + 1));
        assertThat(stored.reads).isBetween(1000, 1100);

        stored.reads = 0;
        IntStream.range(0, 1000).forEach(value -> find(segment, 2 * value));
        assertThat(stored.reads).isBetween(2000, 3300);
    }

    @Test
    void goesOnInTheMiddleOfATerm() {
        List<Bytes> postings = postings(3, 1000);
        stored.add(postings);
        Slice rest = criterion(2).postingsFrom(Posting.position(postings.get(1700)));

        assertThat(stored.open().getFirst().within(rest, term(2)).toList()).isEqualTo(postings.subList(1700, 2000));
    }

    @Test
    void segmentsWithAndWithoutAGuideMayShareAToken() {
        List<Bytes> postings = postings(500, 2);
        stored.add(postings);
        Cursor<Entry> rows = Cursor.over(postings.stream()
                .map(posting -> new Row(new Clustering(posting), PRESENT))
                .toList());
        Fragments.split(new Partition(stored.nextKey(), Deletion.NONE, PRESENT, rows), stored.fragments::add);
        stored.add(postings);

        assertThat(stored.open()).hasSize(3).allSatisfy(segment -> {
            for (int value = 0; value < 500; value++) {
                assertThat(find(segment, 2 * value)).isEqualTo(postings.subList(2 * value, 2 * value + 2));
            }
        });
    }

    /** Sorted, and of even values only. */
    private static List<Bytes> postings(int terms, int rows) {
        return IntStream.range(0, terms * rows)
                .mapToObj(i -> Posting.of(term(2 * (i / rows)), PartitionKey.of(Numbers.ofInt(i)), Clustering.SOLE_ROW))
                .sorted()
                .toList();
    }

    @CanIgnoreReturnValue
    private static List<Bytes> find(Segment segment, int value) {
        return segment.within(criterion(value).postings(), term(value)).toList();
    }

    private static Criterion criterion(int value) {
        return Criterion.equalTo(new TableId(1), term(value));
    }

    private static Bytes term(int value) {
        var out = new Encoder();
        SortKey.write(Scalar.INT, false, Numbers.ofInt(value), out);
        return out.toBytes();
    }
}
