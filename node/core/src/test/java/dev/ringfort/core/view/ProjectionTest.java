package dev.ringfort.core.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.core.schema.View;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Scalar;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectionTest {
    private static final int GATE = Cells.FIRST_USER_COLUMN;
    private static final int SHOWN = GATE + 1;
    private static final int HIDDEN = GATE + 2;
    private static final int KEY = GATE + 3;
    private static final PartitionKey PARTITION = PartitionKey.of(Bytes.utf8("key"));

    private static final Table BASE = new Table(
            new TableId(1),
            "ks",
            "t",
            List.of(
                    column(KEY, Column.Kind.PARTITION_KEY),
                    column(GATE, Column.Kind.REGULAR),
                    column(SHOWN, Column.Kind.REGULAR),
                    column(HIDDEN, Column.Kind.REGULAR)),
            List.of(),
            TableOptions.DEFAULTS);

    /** No node sees more than two of the writes, and what they write arrives in any order. */
    @ParameterizedTest
    @CsvSource({"true, 0", "true, 3", "false, 0", "false, 3"})
    void aViewIsRightOnceEachPairOfWritesHasMetSomewhere(boolean gated, int era) {
        var random = new Random(era);
        var projection = new Projection(BASE, view(gated, era));
        int shown = 0;
        for (int history = 0; history < 3000; history++) {
            List<Chunk> writes = Stream.generate(() -> anyWrite(random))
                    .limit(random.nextInt(1, 6))
                    .toList();
            List<LoneRow> changes = new ArrayList<>();
            for (int i = 0; i < writes.size(); i++) {
                for (int j = 0; j <= i; j++) {
                    changes.addAll(projection.changes(List.of(writes.get(i), writes.get(j)), 0));
                }
            }
            Collections.shuffle(changes, random);
            Collection<LoneRow> stored = changes.stream()
                    .collect(Collectors.toMap(LoneRow::address, row -> row, LoneRow::mergedWith))
                    .values();
            List<LoneRow> base = LoneRow.in(
                    Merge.partitions(writes.stream().map(Chunk::partitions).toList(), Direction.FORWARD));
            for (long now : List.of(0L, 15L, 25L)) {
                Map<Address, Cells> expected = shown(
                        base.stream()
                                .flatMap(row -> Stream.ofNullable(projection.of(row)))
                                .toList(),
                        now);
                assertThat(shown(stored, now)).as("history %d", history).isEqualTo(expected);
                shown += expected.size();
            }
        }
        assertThat(shown).isGreaterThan(1000);
    }

    @Test
    void aRowOfALaterEraReplacesWhateverWasThere() {
        for (boolean gated : List.of(true, false)) {
            LoneRow newer = new Projection(BASE, view(gated, 0)).of(row(100, "future"));
            LoneRow later = new Projection(BASE, view(gated, 1)).of(row(1, "right"));

            assertThat(newer.mergedWith(later)).isEqualTo(later).isEqualTo(later.mergedWith(newer));
            assertThat(newer.ended(0).mergedWith(later)).isEqualTo(later);
            assertThat(later.ended(0).mergedWith(later).mergedWith(newer).shown(0))
                    .isEqualTo(Cells.NONE);
        }
    }

    private static LoneRow row(long timestamp, String value) {
        return new LoneRow(
                new Address(PARTITION, Clustering.SOLE_ROW),
                new CellWriter(32)
                        .value(GATE, Bytes.EMPTY, Bytes.utf8("g"), timestamp, 0, 0)
                        .value(SHOWN, Bytes.EMPTY, Bytes.utf8(value), timestamp, 0, 0)
                        .finish());
    }

    private static Map<Address, Cells> shown(Collection<LoneRow> rows, long now) {
        return rows.stream()
                .filter(row -> row.cells().isLive(now))
                .collect(Collectors.toMap(LoneRow::address, row -> row.shown(now)));
    }

    private static Chunk anyWrite(Random random) {
        long timestamp = random.nextInt(-1, 4);
        if (random.nextInt(10) == 0) {
            return new ChunkWriter(32)
                    .partition(PARTITION, new Deletion(timestamp, 0), Cells.NONE)
                    .finish();
        }
        var cells = new CellWriter(32);
        int ttl = 10 * random.nextInt(3);
        if (random.nextInt(4) == 0) {
            cells.value(Cells.ROW, Bytes.EMPTY, Bytes.EMPTY, timestamp, ttl, 0);
        }
        for (int column = GATE; column <= HIDDEN; column++) {
            if (random.nextInt(6) == 0) {
                cells.tombstone(column, Bytes.EMPTY, timestamp, 0);
            } else if (column == HIDDEN || random.nextBoolean()) {
                cells.value(column, Bytes.EMPTY, Numbers.ofInt(random.nextInt(3)), timestamp, ttl, 0);
            }
        }
        return new ChunkWriter(64)
                .partition(PARTITION, Deletion.NONE, Cells.NONE)
                .add(new Row(Clustering.SOLE_ROW, cells.finish()))
                .finish();
    }

    private static Table view(boolean gated, int era) {
        List<Column> columns = gated
                ? List.of(
                        column(GATE, Column.Kind.PARTITION_KEY),
                        column(KEY, Column.Kind.CLUSTERING),
                        BASE.column(SHOWN))
                : List.of(BASE.column(KEY), BASE.column(SHOWN));
        return new Table(new TableId(2), "ks", "v", columns, List.of(), TableOptions.DEFAULTS)
                .withView(new View("t", false, List.of(), era, true));
    }

    private static Column column(int id, Column.Kind kind) {
        return new Column(id, "c" + id, Scalar.BLOB, kind, false);
    }
}
