package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.OTHER;
import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static dev.ringfort.storage.store.SimulatedStore.TABLES;
import static dev.ringfort.storage.store.SimulatedStore.key;
import static dev.ringfort.storage.store.SimulatedStore.row;
import static dev.ringfort.storage.store.SimulatedStore.soleRow;
import static dev.ringfort.storage.store.SimulatedStore.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.request.SizeEstimate;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.sim.SimulatedDisk;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StoreTest {
    private static final long SMALL = 256 << 10;
    private static final long LARGE = 512 << 20;

    @Test
    void aWriteIsInvisibleUntilItsSyncAndVisibleOnceSettled() {
        var node = new SimulatedStore(1, SMALL);
        List<Page> seenBeforeSyncs = new ArrayList<>();
        node.disk.beforeEachChange(_ -> seenBeforeSyncs.add(readAtOnce(node, 1)));
        CompletableFuture<Void> written = node.start(Mutation.of(TABLE, soleRow(1, 1, 10)));
        node.simulation.await(node.store.settled());
        assertThat(seenBeforeSyncs).isNotEmpty().containsOnly(Page.EMPTY);
        assertThat(readAtOnce(node, 1).data()).isEqualTo(soleRow(1, 1, 10));
        node.simulation.await(written);
    }

    @Test
    void writesThatWaitTogetherShareOneSync() {
        var node = new SimulatedStore(1, LARGE);
        IntStream.range(0, 500)
                .mapToObj(key -> node.start(Mutation.of(TABLE, soleRow(key, 1, 10))))
                .toList()
                .forEach(node.simulation::await);
        assertThat(node.store.stats().logSyncs()).isEqualTo(1);
    }

    @Test
    void aReadThatMissedTheCacheNeedsNoDiskTheNextTime() {
        var node = new SimulatedStore(1, SMALL);
        node.write(TABLE, soleRow(1, 1, 10));
        node.close();
        node.open(TABLES);
        assertThat(node.store.stats().memtableBytes())
                .as("replayed after a clean stop")
                .isZero();
        assertThat(node.read(query(1)).data()).isEqualTo(soleRow(1, 1, 10));
        assertThat(readAtOnce(node, 2)).isEqualTo(Page.EMPTY);
        assertThat(readAtOnce(node, 1).data()).isEqualTo(soleRow(1, 1, 10));
        assertThat(node.store.stats().diskReads()).isEqualTo(1);
    }

    @Test
    void unknownTablesAreSkippedByWritesAndRefusedByReads() {
        var node = new SimulatedStore(1, SMALL);
        var unknown = new TableId(3);
        node.simulation.await(node.start(
                new Mutation(List.of(new Update(unknown, soleRow(1, 1, 10)), new Update(TABLE, soleRow(2, 1, 10))))));
        assertThat(node.readAll(TABLE)).isEqualTo(soleRow(2, 1, 10));
        assertThatThrownBy(() -> node.readAll(unknown)).isInstanceOf(NoSuchTableException.class);
        node.setTables(Set.of(unknown));
        assertThat(node.readAll(unknown)).isEqualTo(Chunk.EMPTY);
    }

    @Test
    void aDroppedTableGivesBackItsFilesAndMemory() {
        var node = new SimulatedStore(1, SMALL);
        node.write(TABLE, soleRow(1, 1, 10));
        node.flush();
        node.write(TABLE, soleRow(2, 1, 10));
        node.setTables(Set.of(OTHER));
        assertThatThrownBy(() -> node.readAll(TABLE)).isInstanceOf(NoSuchTableException.class);
        node.idle();
        assertThat(node.files("sstables")).isEmpty();
        assertThat(node.store.stats().memtableBytes()).isZero();
    }

    @Test
    void aTableThatWentWhileTheNodeWasDownIsDeletedAtTheStart() {
        var node = new SimulatedStore(1, SMALL);
        node.write(TABLE, soleRow(1, 1, 10));
        node.close();
        node.open(Set.of(OTHER));
        assertThat(node.files("sstables")).isEmpty();
    }

    @Test
    void malformedDataNeverReachesTheLog() {
        var node = new SimulatedStore(1, SMALL);
        Chunk backwards = new ChunkWriter(64)
                .partition(key(1), Deletion.NONE, Cells.NONE)
                .add(new Row(RandomData.row(2), value(1, 1)))
                .add(new Row(RandomData.row(1), value(1, 1)))
                .finish();
        Chunk cutShort = new Chunk(soleRow(1, 1, 10).bytes().slice(0, 20));
        for (Chunk bad : List.of(backwards, cutShort)) {
            assertThatThrownBy(() -> node.write(TABLE, bad)).isInstanceOf(MalformedException.class);
        }
        assertThat(node.store.stats().logSyncs()).isZero();
    }

    @Test
    void theLogStaysShortAndRunsStayFewThoughOneTableIsRarelyWritten() {
        var node = new SimulatedStore(1, SMALL);
        node.write(OTHER, soleRow(1, 1, 10));
        for (int i = 0; i < 3000; i++) {
            node.write(TABLE, soleRow(i % 50, i, 500));
            assertThat(node.store.stats().memtableBytes()).isLessThanOrEqualTo(SMALL / 2);
        }
        node.idle();
        assertThat(node.store.diskBytes()).isLessThan(2 * SMALL);
        assertThat(node.files("sstables"))
                .hasSize((int) node.store.stats().sstables())
                .hasSizeLessThan(10);
        node.crashAndOpen();
        assertThat(node.readAll(OTHER)).isEqualTo(soleRow(1, 1, 10));
    }

    @Test
    void aThousandTablesCostNothingWhileIdleAndLittleWhenWritten() {
        var node = new SimulatedStore(1, LARGE / 2);
        List<TableId> tables =
                LongStream.rangeClosed(1, 1000).mapToObj(TableId::new).toList();
        node.setTables(Set.copyOf(tables));
        assertThat(node.store.stats().memtableBytes() + node.store.stats().cacheBytes())
                .isZero();
        node.simulation.await(node.start(new Mutation(
                tables.stream().map(id -> new Update(id, soleRow(1, 1, 10))).toList())));
        assertThat(node.store.stats().memtableBytes()).isLessThan(32 << 20);
        node.close();
    }

    @Test
    void theLargestMutationsWorkInTheSmallestMemoryAndTooManyAtOnceAreRefused() {
        var node = new SimulatedStore(1, SMALL);
        Chunk huge = soleRow(1, 1, Mutation.LARGEST - 100);
        List<CompletableFuture<Void>> writes = Stream.generate(() -> node.start(Mutation.of(TABLE, huge)))
                .limit(5)
                .toList();
        assertThat(writes.getLast().exceptionNow()).isInstanceOf(WriteRefusedException.class);
        node.simulation.await(writes.getFirst());
        node.crashAndOpen();
        assertThat(node.read(query(1)).data().equals(huge)).isTrue();
        node.close();
    }

    @Test
    void hotRowsWidePartitionsAndManyRangeDeletionsTakeMemoryInProportion() {
        var node = new SimulatedStore(1, LARGE);
        int count = 20_000;
        List<Update> updates = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Clustering place = RandomData.row(i * 7919 % count);
            Bytes path = new Encoder().i32(i).toBytes();
            Cells element = new CellWriter(16)
                    .value(Cells.FIRST_USER_COLUMN, path, path, i, 0, 0)
                    .finish();
            Chunk deletion = new ChunkWriter(64)
                    .partition(key(4), Deletion.NONE, Cells.NONE)
                    .add(new Boundary(place.before(), new Deletion(i, 0)))
                    .add(new Boundary(place.after(), Deletion.NONE))
                    .finish();
            Stream.of(
                            soleRow(1, i, 10),
                            row(key(2), Clustering.SOLE_ROW, element),
                            row(key(3), place, value(i, 10)),
                            deletion)
                    .forEach(chunk -> updates.add(new Update(TABLE, chunk)));
        }
        node.simulation.await(node.start(new Mutation(updates)));
        long written = updates.stream()
                .mapToLong(update -> update.data().bytes().length())
                .sum();
        assertThat(node.store.stats().memtableBytes()).isBetween(written, 10 * written);
        assertThat(readAtOnce(node, 1).data()).isEqualTo(soleRow(1, count - 1, 10));
        node.close();
    }

    @Test
    void aFlushFreesItsMemoryWhileACompactionIsStuck() {
        var node = new SimulatedStore(1, SMALL);
        for (int key = 0; key < 2; key++) {
            node.write(TABLE, soleRow(key, 1, 10));
            node.flush();
        }
        var memtableBytesMeanwhile = new AtomicLong(-1);
        CompletableFuture<Void> compacted = node.store.maintenance().compact(TABLES);
        node.disk.beforeEachChange(_ -> {
            if (node.files("sstables").size() == 3) {
                node.disk.beforeEachChange(_ -> {});
                assertThat(node.store.stats().memtableBytes())
                        .as("when the compaction began")
                        .isPositive();
                node.flush();
                memtableBytesMeanwhile.set(node.store.stats().memtableBytes());
            }
        });
        var applied = node.start(Mutation.of(TABLE, soleRow(2, 1, 10)));
        node.simulation.await(CompletableFuture.allOf(applied, compacted));
        assertThat(memtableBytesMeanwhile).hasValue(0);
        assertThat(node.readAll(TABLE))
                .isEqualTo(RandomData.merge(List.of(soleRow(0, 1, 10), soleRow(1, 1, 10), soleRow(2, 1, 10))));
    }

    @Test
    void aLargeRowThatIsOverwrittenOftenStaysOneVersion() {
        var node = new SimulatedStore(1, LARGE);
        for (int timestamp = 0; timestamp < 40; timestamp++) {
            node.write(TABLE, soleRow(1, timestamp, 600_000));
        }
        node.idle();
        assertThat(node.store.stats().flushes())
                .as("forced by a deep stack of versions")
                .isZero();
        assertThat(readAtOnce(node, 1).data().equals(soleRow(1, 39, 600_000))).isTrue();
        node.close();
    }

    @Test
    void aSliceOfAWidePartitionReadsFewOfItsBlocks() {
        var node = new SimulatedStore(1, 16 << 20);
        ChunkWriter wide = new ChunkWriter(64).partition(key(1), new Deletion(1, 0), value(5, 10));
        wide.add(new Boundary(Clustering.START, new Deletion(2, 0)));
        IntStream.range(0, 30_000).forEach(i -> wide.add(new Row(RandomData.row(i), value(3, 100))));
        Chunk table = wide.add(new Boundary(Clustering.END, Deletion.NONE)).finish();
        node.write(TABLE, table);
        node.close();
        node.open(TABLES);
        var middle = new Slice(
                RandomData.row(17_000).before(), RandomData.row(17_050).after());
        for (Direction direction : Direction.values()) {
            node.check(new Query(TABLE, new Scope.Key(key(1)), List.of(middle), direction, null, 20, 0), table);
        }
        assertThat(node.store.stats().cacheBytes()).isLessThan(table.bytes().length() / 10);
    }

    @Test
    void retainingDropsEarlierWritesForGoodAndKeepsLaterOnes() {
        for (int seed = 0; seed < 20; seed++) {
            var node = new SimulatedStore(seed, 64 << 10);
            var owned = new TokenRange(new Token(0), Token.MAX);
            List<Chunk> expected = new ArrayList<>();
            List<CompletableFuture<Void>> work = new ArrayList<>();
            for (int i = 0; i < 600; i++) {
                if (i == 300) {
                    work.add(node.store.maintenance().compact(TABLES));
                    work.add(node.store.maintenance().retainOnly(TABLE, TokenSet.of(owned)));
                }
                work.add(node.start(Mutation.of(TABLE, soleRow(i, 1, 200))));
                if (i >= 300 || owned.contains(key(i).token())) {
                    expected.add(soleRow(i, 1, 200));
                }
            }
            work.forEach(node.simulation::await);
            node.crashAndOpen();
            assertThat(node.readAll(TABLE)).as("seed %d", seed).isEqualTo(RandomData.merge(expected));
            node.close();
        }
    }

    @Test
    void retainingWritesNothingWhenThereIsNothingToDrop() {
        var node = new SimulatedStore(1, SMALL);
        node.write(TABLE, RandomData.merge(List.of(soleRow(1, 1, 10), soleRow(2, 1, 10))));
        node.flush();
        node.write(TABLE, soleRow(1, 2, 10));
        node.idle();
        List<SimulatedDisk.Change> changes = new ArrayList<>();
        node.disk.beforeEachChange(changes::add);
        List<TokenRange> owned = Stream.of(key(1), key(2))
                .map(PartitionKey::token)
                .sorted()
                .map(token -> new TokenRange(new Token(token.value() - 1), token))
                .toList();
        node.simulation.await(node.store.maintenance().retainOnly(TABLE, new TokenSet(owned)));
        assertThat(changes).isEmpty();
    }

    @Test
    void theEstimatesOfARingsRangesAddUpToTheTable() {
        var node = new SimulatedStore(1, LARGE);
        node.write(
                TABLE,
                RandomData.merge(IntStream.range(0, 1000)
                        .mapToObj(key -> soleRow(key, 1, 100))
                        .toList()));
        node.flush();

        SizeEstimate lower = node.store.estimate(TABLE, new TokenRange(Token.MIN, new Token(0)));
        SizeEstimate upper = node.store.estimate(TABLE, new TokenRange(new Token(0), Token.MAX));

        assertThat(lower.partitions()).isBetween(350L, 650L);
        assertThat(lower.plus(upper).partitions()).isBetween(999L, 1001L);
        assertThat(lower.plus(upper).bytes()).isCloseTo(node.store.stats().sstableBytes(), within(1L));
    }

    @Test
    void closingFinishesEarlierWritesAndRefusesLaterOnes() {
        var node = new SimulatedStore(1, SMALL);
        CompletableFuture<Void> earlier = node.start(Mutation.of(TABLE, soleRow(1, 1, 10)));
        CompletableFuture<Void> closed = node.store.close();
        assertThatThrownBy(() -> node.write(TABLE, soleRow(2, 1, 10))).isInstanceOf(WriteRefusedException.class);
        node.simulation.await(earlier);
        node.simulation.await(closed);
        assertThatThrownBy(() -> node.readAll(TABLE)).hasMessageContaining("closed");
        node.open(TABLES);
        assertThat(node.readAll(TABLE)).isEqualTo(soleRow(1, 1, 10));
    }

    private static Query query(int key) {
        return Query.everything(TABLE, new Scope.Key(key(key)), 0);
    }

    private static Page readAtOnce(SimulatedStore node, int key) {
        return node.store
                .read(query(key), Part.WHOLE, node.scheduler.controlLoop())
                .resultNow();
    }
}
