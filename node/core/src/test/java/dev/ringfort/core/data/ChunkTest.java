package dev.ringfort.core.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.model.RandomData;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChunkTest {
    @Test
    void copyingKeepsTheBytesAndMirroringTwiceKeepsTheEntries() {
        var data = new RandomData(new Random(1), 5, 10, 4);
        for (int round = 0; round < 100; round++) {
            Chunk chunk =
                    RandomData.merge(Stream.generate(data::write).limit(10).toList());
            assertThat(Chunk.of(chunk.partitions())).isEqualTo(chunk);
            Cursor<Partition> partitions = chunk.partitions();
            for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
                List<Entry> run = partition.entries().toList();
                assertThat(Entry.mirror(Entry.mirror(run))).isEqualTo(run);
            }
        }
    }

    @Test
    void rowsAndPartitionsThatHoldNothingLeaveNoTrace() {
        ChunkWriter out = new ChunkWriter(8).partition(PartitionKey.of(Bytes.utf8("a")), Deletion.NONE, Cells.NONE);
        assertThat(out.add(new Row(Clustering.SOLE_ROW, Cells.NONE)).finish()).isEqualTo(Chunk.EMPTY);
    }

    @Test
    void cutsEncloseTheirRowAndTheEndsEncloseAll() {
        Clustering row = RandomData.row(1);
        assertThat(List.of(
                        Clustering.START,
                        row.before(),
                        row,
                        row.after(),
                        RandomData.row(2).before(),
                        Clustering.END))
                .isSorted()
                .doesNotHaveDuplicates();
    }
}
