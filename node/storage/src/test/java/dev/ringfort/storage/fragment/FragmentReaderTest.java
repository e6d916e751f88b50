package dev.ringfort.storage.fragment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The copy of a lone version against the merge. */
class FragmentReaderTest {
    private static final TableId TABLE = new TableId(1);

    private record Listed(long token, List<Chunk> chunks) implements Fragments {
        @Override
        public int count() {
            return chunks.size();
        }

        @Override
        public Chunk get(int index) {
            return chunks.get(index);
        }

        @Override
        public Chunk start(int index, int mostBytes) {
            Bytes all = get(index).bytes();
            return new Chunk(all.slice(0, Math.min(mostBytes, all.length())));
        }

        @Override
        public boolean mayMixKeys() {
            return false;
        }
    }

    @ParameterizedTest(name = "{0} rows, values of up to {1} bytes")
    @CsvSource({"0, 40", "8, 40", "300, 40", "60, 3000"})
    void aCopiedPageIsTheOneThatTheMergeGives(int rows, int longestValue) {
        int copies = 0;
        for (int seed = 0; seed < 200; seed++) {
            var random = new Random(seed);
            var data = new RandomData(random, 2, rows, longestValue);
            Chunk table = RandomData.merge(
                    Stream.generate(data::write).limit(1 + random.nextInt(40)).toList());
            for (int i = 0; i < 30; i++) {
                copies += copiesOf(data.query(TABLE), table);
            }
        }
        assertThat(copies).isGreaterThan(100);
    }

    @ParameterizedTest(name = "{0} rows of {1} bytes")
    @CsvSource({"20000, 1", "50, 100000"})
    void aCopyEndsAtTheSameLimitsOfWorkAndSize(int rows, int length) {
        var key = PartitionKey.of(Bytes.utf8("wide"));
        Cells cells = new CellWriter(32)
                .value(Cells.FIRST_USER_COLUMN, Bytes.EMPTY, Bytes.wrap(new byte[length]), 1, 0, 0)
                .finish();
        ChunkWriter out = new ChunkWriter(256).partition(key, Deletion.NONE, Cells.NONE);
        IntStream.range(0, rows).forEach(number -> out.add(new Row(RandomData.row(number), cells)));

        assertThat(copiesOf(Query.everything(TABLE, new Scope.Key(key), 0), out.finish()))
                .isGreaterThan(2);
    }

    @Test
    void anotherKeyWithTheSameTokenIsNotCopied() {
        var data = new RandomData(new Random(1), 1, 0, 8);
        Partition stored = data.simpleWrite().partitions().next();
        var other = new PartitionKey(stored.key().token(), Bytes.utf8("key 1"));
        var reader = new FragmentReader(split(stored), Query.everything(TABLE, new Scope.Key(other), 0));

        assertThat(reader.copyPage(other)).isNull();
        assertThat(reader.soleRow(other)).isEqualTo(Cells.NONE);
    }

    /** Checks every page of the query that can be copied, and counts those. */
    private static int copiesOf(Query first, Chunk table) {
        if (!(first.scope() instanceof Scope.Key(PartitionKey key))) {
            return 0;
        }
        Partition stored = partitionOf(key, table);
        if (stored == null) {
            return 0;
        }
        Fragments fragments = split(stored);
        int copies = 0;
        for (Query query = first; query != null; ) {
            Page merged = query.answerFrom(table);
            Page copied = new FragmentReader(fragments, query).copyPage(key);
            if (copied != null) {
                assertThat(copied).as("%s", query).isEqualTo(merged);
                copies++;
            }
            query = merged.end() == null ? null : query.resumed(merged.end(), query.wantedRows());
        }
        return copies;
    }

    private static Partition partitionOf(PartitionKey key, Chunk table) {
        Cursor<Partition> partitions = table.partitions();
        Partition next = partitions.next();
        while (next != null && !next.key().equals(key)) {
            next = partitions.next();
        }
        return next;
    }

    private static Fragments split(Partition partition) {
        List<Chunk> chunks = new ArrayList<>();
        Fragments.split(partition, chunks::add);
        return new Listed(partition.key().token().value(), chunks);
    }
}
