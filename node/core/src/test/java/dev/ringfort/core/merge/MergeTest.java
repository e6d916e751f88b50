package dev.ringfort.core.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.model.NaiveTable;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MergeTest {
    private static final int COLUMN = Cells.FIRST_USER_COLUMN;
    private static final int SEEDS = 400;

    @Test
    void leavesWhatANaiveModelLeaves() {
        for (int seed = 0; seed < SEEDS; seed++) {
            List<Chunk> writes = writes(new Random(seed));
            var model = new NaiveTable();
            writes.forEach(model::write);
            assertThat(RandomData.merge(writes)).as("seed %d", seed).isEqualTo(model.all());
        }
    }

    @Test
    void givesTheSameBytesInAnyOrderAndGroupingAndWithRepeats() {
        for (int seed = 0; seed < SEEDS; seed++) {
            var random = new Random(seed);
            List<Chunk> writes = writes(random);
            List<Chunk> pile = new ArrayList<>(writes);
            while (pile.size() > 1) {
                Collections.shuffle(pile, random);
                Chunk repeat = writes.get(random.nextInt(writes.size()));
                pile.add(RandomData.merge(List.of(pile.removeLast(), repeat, pile.removeLast())));
            }
            assertThat(pile).as("seed %d", seed).containsExactly(RandomData.merge(writes));
        }
    }

    @Test
    void mergingSlicesInEitherDirectionGivesTheSlicesOfTheMerge() {
        for (int seed = 0; seed < SEEDS; seed++) {
            var data = new RandomData(new Random(seed), 2, 8, 1);
            List<Chunk> writes = Stream.generate(data::write).limit(30).toList();
            var model = new NaiveTable();
            writes.forEach(model::write);
            for (Direction direction : Direction.values()) {
                var query = new Query(
                        new TableId(1),
                        new Scope.Range(TokenRange.ALL),
                        data.slices(),
                        direction,
                        null,
                        Integer.MAX_VALUE,
                        0);
                List<Cursor<Partition>> parts = writes.stream()
                        .map(write -> query.answerFrom(write).data().partitions())
                        .toList();
                assertThat(Chunk.of(Merge.partitions(parts, direction)))
                        .as("seed %d", seed)
                        .isEqualTo(model.select(query.scope(), query.slices(), direction));
            }
        }
    }

    @Test
    void tiesFallAsInCassandra() {
        List<Cells> weakestFirst = List.of(
                value("a", 0, 0),
                value("\u00e9", 0, 0),
                value("z", 10, 100),
                value("b", 20, 100),
                value("a", 10, 110),
                new CellWriter(8).tombstone(COLUMN, Bytes.EMPTY, 5, 1).finish(),
                new CellWriter(8).tombstone(COLUMN, Bytes.EMPTY, 5, 2).finish(),
                new CellWriter(8).erasure(COLUMN, 5, 1).finish(),
                new CellWriter(8).erasure(Cells.ROW, 5, 1).finish());
        for (int winner = 0; winner < weakestFirst.size(); winner++) {
            Cells stronger = weakestFirst.get(winner);
            for (Cells weaker : weakestFirst.subList(0, winner)) {
                assertThat(Merge.cells(weaker, stronger, Deletion.NONE)).isEqualTo(stronger);
                assertThat(Merge.cells(stronger, weaker, Deletion.NONE)).isEqualTo(stronger);
            }
        }
    }

    @Test
    void aDeletionHidesAWriteWithItsOwnTimestampButNoLaterOne() {
        assertThat(Merge.cells(value("a", 0, 0), Cells.NONE, new Deletion(5, 0)))
                .isEqualTo(Cells.NONE);
        assertThat(Merge.cells(value("a", 0, 0), Cells.NONE, new Deletion(4, 0)))
                .isEqualTo(value("a", 0, 0));
    }

    private static Cells value(String text, int ttl, long now) {
        return new CellWriter(8)
                .value(COLUMN, Bytes.EMPTY, Bytes.utf8(text), 5, ttl, now)
                .finish();
    }

    private static List<Chunk> writes(Random random) {
        var data = new RandomData(random, 3, random.nextInt(8), 1);
        return Stream.generate(data::write).limit(random.nextInt(2, 40)).toList();
    }
}
