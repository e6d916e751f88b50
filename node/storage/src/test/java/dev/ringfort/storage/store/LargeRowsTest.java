package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static dev.ringfort.storage.store.SimulatedStore.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.storage.sstable.RowsTooLargeException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** With a heap for which a write may have 1 MiB, a merge 3 MiB and a read 4.5 MiB. */
class LargeRowsTest {
    private final SimulatedStore node = new SimulatedStore(
            1, new StoreSettings(SimulatedStore.FOLDER, 64 << 20, 36 << 20), new Options().replicated());

    @Test
    void aRowThatGrowsPastTheLimitIsNeverPutTogetherAndFailsOnlyItsOwnReads() {
        node.write(TABLE, SimulatedStore.soleRow(2, 1, 10));
        for (int element = 0; element < 150; element++) {
            Cells cells = new CellWriter(16)
                    .value(
                            Cells.FIRST_USER_COLUMN,
                            new Encoder().i32(element).toBytes(),
                            Bytes.wrap(new byte[100_000]),
                            1,
                            0,
                            0)
                    .finish();
            node.write(TABLE, SimulatedStore.row(key(1), Clustering.SOLE_ROW, cells));
            if (element == 39) {
                assertThat(node.read(lookup(1)).data().bytes().length()).isGreaterThan(4_000_000);
            }
        }
        node.compact();
        node.crashAndOpen();

        assertThat(node.files("sstables")).allMatch(file -> node.disk.open(file).size() < (3 << 20) + 1000);
        assertThatThrownBy(() -> node.read(lookup(1)))
                .isInstanceOf(RowsTooLargeException.class)
                .hasMessageContaining("--memory");
        assertThat(node.read(lookup(2)).data()).isEqualTo(SimulatedStore.soleRow(2, 1, 10));
    }

    @Test
    void manyRunsOfLargeValuesAreMergedAFewAtATime() {
        node.configure(new Options().strategy("SizeTiered", "enabled", "false").replicated());
        List<Chunk> rows = IntStream.range(0, 12)
                .mapToObj(key -> node.noisyRows(key, key + 1, 1, 1_100_000))
                .toList();
        for (Chunk row : rows) {
            node.write(TABLE, row);
            node.flush();
        }
        Set<Integer> widths = new TreeSet<>();
        node.disk.beforeEachChange(_ -> node.store.stats().mergings().forEach(merging -> widths.add(merging.runs())));

        node.compact();
        assertThat(widths).containsExactly(2);
        assertThat(node.figures().runs()).isEqualTo(1);
        assertThat(node.readAll(TABLE).equals(RandomData.merge(rows))).isTrue();
    }

    private static Query lookup(int key) {
        return Query.everything(TABLE, new Scope.Key(key(key)), 0);
    }
}
