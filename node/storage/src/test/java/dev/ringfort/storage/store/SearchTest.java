package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static dev.ringfort.storage.store.SimulatedStore.TABLES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.index.Criterion;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.index.Terms;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.schema.Column;
import dev.ringfort.core.schema.Index;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Indexes against the whole table in memory, and the life of their files. */
class SearchTest {
    private static final int VALUE = Cells.FIRST_USER_COLUMN;
    private static final Column KEY = new Column(20, "k", Scalar.BLOB, Column.Kind.PARTITION_KEY, false);
    private static final Column PLACE = new Column(21, "c", Scalar.DATE, Column.Kind.CLUSTERING, false);
    private static final Terms REGULAR =
            terms(new Column(VALUE, "v", Scalar.BLOB, Column.Kind.REGULAR, false), Index.Aspect.VALUE);
    private static final Terms STATIC =
            terms(new Column(VALUE + 1, "s", Scalar.BLOB, Column.Kind.STATIC, false), Index.Aspect.VALUE);
    private static final Terms ELEMENTS = terms(
            new Column(VALUE + 2, "l", new Type.ListOf(Scalar.BLOB, false), Column.Kind.REGULAR, false),
            Index.Aspect.VALUES);
    private static final List<Terms> ALL = List.of(REGULAR, STATIC, ELEMENTS);

    @ParameterizedTest(name = "{0} keys of {1} rows with values of up to {2} bytes, in {3} bytes of memory")
    @CsvSource({"200, 3, 1, 131072", "4, 400, 1, 131072", "30, 30, 300, 262144", "3, 3000, 1, 67108864"})
    void namesEveryMatchingRowAndNoneThatNeverMatched(int keys, int rows, int longestValue, long memory) {
        for (int seed = 0; seed < 4; seed++) {
            var node = new SimulatedStore(seed, memory, indexed(seed == 0 ? List.of() : ALL));
            node.disk.addPageCache(seed / 4.0);
            var data = new RandomData(node.random, keys, rows, longestValue);
            List<Chunk> writes = new ArrayList<>();
            for (int round = 0; round < 16; round++) {
                Stream.generate(data::write).limit(node.random.nextInt(120)).forEach(write -> {
                    writes.add(write);
                    node.write(TABLE, write);
                });
                disturb(node);
                node.configure(indexed(ALL));
                for (Terms index : ALL) {
                    TokenSet tokens = node.random.nextBoolean()
                            ? TokenSet.ALL
                            : new TokenSet(List.of(data.tokens(), data.tokens()));
                    var search = new Search(
                            TABLE,
                            tokens,
                            List.of(anyCriterion(index, node.random)),
                            null,
                            1 << node.random.nextInt(10));
                    List<Position> found = searchAll(node, search);

                    assertThat(found)
                            .as("seed %d: %s", seed, search)
                            .isSortedAccordingTo(Hits.ORDER)
                            .doesNotHaveDuplicates();
                    assertThat(new HashSet<>(found)
                                    .containsAll(matches(List.of(RandomData.merge(writes)), index, search)))
                            .as("seed %d: none is missing from %s", seed, search)
                            .isTrue();
                    assertThat(matches(writes, index, search).containsAll(found))
                            .as("seed %d: none is made up by %s", seed, search)
                            .isTrue();
                }
            }
            node.close();
        }
    }

    @Test
    void anIndexOfExistingDataBuildsByItselfAndOutlivesARestart() {
        var node = filled(List.of());
        node.configure(indexed(List.of(REGULAR)));
        assertThat(progress(node)).matches(progress -> !progress.isComplete());
        assertThat(find(node, 77)).as("while it builds").hasSize(1);

        node.simulation.runFor(Duration.ofSeconds(30));
        List<Path> files = indexFiles(node);
        node.close();
        node.open(TABLES);

        assertThat(progress(node)).matches(IndexProgress::isComplete);
        assertThat(indexFiles(node)).isNotEmpty().isEqualTo(files);
        long before = node.disk.bytesRead();
        assertThat(find(node, 77)).hasSize(1);
        assertThat(node.disk.bytesRead() - before).isLessThan(node.figures().bytes() / 4);
    }

    @Test
    void aDamagedOrMissingIndexFileCostsNoRowAndIsMadeAgain() {
        var node = filled(List.of(REGULAR));
        node.close();
        List<Path> files = indexFiles(node);
        node.disk.delete(files.getFirst());
        files.stream().skip(1).forEach(file -> node.disk.flipBit(file, 30, 1));
        node.open(TABLES);

        for (int key = 0; key < 2000; key += 41) {
            assertThat(find(node, key)).containsExactly(new Position(SimulatedStore.key(key), RandomData.row(0)));
        }
        node.simulation.runFor(Duration.ofSeconds(30));
        assertThat(progress(node)).matches(IndexProgress::isComplete);
        assertThat(indexFiles(node)).hasSameSizeAs(files).doesNotContainAnyElementsOf(files);
        assertThat(node.figures().losses()).isEmpty();
    }

    @Test
    void indexFilesGoWithTheirIndexOrTheirSsTable() {
        var node = filled(List.of(REGULAR));
        node.compact();
        node.idle();
        assertThat(indexFiles(node)).hasSize((int) node.figures().sstables());

        node.configure(indexed(List.of()));
        node.idle();
        assertThat(indexFiles(node)).isEmpty();
    }

    @Test
    void aRowWhosePostingsFarExceedTheMemoryIsIndexedAllTheSame() {
        var node = new SimulatedStore(1, 1 << 20, indexed(List.of(ELEMENTS)));
        var key = PartitionKey.of(Bytes.utf8("k".repeat(4000)));
        var cells = new CellWriter(64);
        IntStream.range(0, 2000).forEach(i -> cells.value(VALUE + 2, Numbers.ofInt(i), Numbers.ofInt(i), 1, 0, 0));
        node.write(TABLE, SimulatedStore.row(key, RandomData.row(0), cells.finish()));
        node.flush();

        assertThat(progress(node)).matches(IndexProgress::isComplete);
        for (int element : new int[] {0, 1000, 1999}) {
            var criterion = Criterion.equalTo(ELEMENTS.id(), ELEMENTS.of(Numbers.ofInt(element)));
            assertThat(searchAll(node, new Search(TABLE, TokenSet.ALL, List.of(criterion), null, 10)))
                    .containsExactly(new Position(key, RandomData.row(0)));
        }
    }

    @Test
    void aSearchWithoutIndexFilesReadsABoundedPartOfLargeRows() {
        var node =
                new SimulatedStore(1, new StoreSettings(SimulatedStore.FOLDER, 16 << 20, 64 << 20), indexed(List.of()));
        for (int key = 0; key < 16; key++) {
            node.write(
                    TABLE,
                    SimulatedStore.row(SimulatedStore.key(key), RandomData.row(0), node.noise(1, 1200 << 10, 0)));
        }
        node.compact();
        node.idle();
        node.disk.setCapacity(node.disk.usedBytes());
        node.configure(indexed(List.of(REGULAR)));
        var search = new Search(
                TABLE, TokenSet.ALL, List.of(Criterion.equalTo(REGULAR.id(), REGULAR.of(Bytes.EMPTY))), null, 10);

        assertThat(node.simulation
                        .await(node.store.search(search, node.scheduler.controlLoop()))
                        .getFirst()
                        .end())
                .isNotNull();
        assertThat(searchAll(node, search)).isEmpty();
    }

    @Test
    void anIndexWaitsForRoomAndLeavesTheReserveAlone() {
        var node = filled(List.of());
        node.disk.setCapacity(node.disk.usedBytes() + (260 << 10));
        node.configure(indexed(List.of(REGULAR)));
        node.simulation.runFor(Duration.ofSeconds(20));
        assertThat(indexFiles(node)).isEmpty();
        assertThat(find(node, 77)).hasSize(1);

        node.disk.setCapacity(1L << 40);
        node.simulation.runFor(Duration.ofMinutes(1));
        assertThat(progress(node)).matches(IndexProgress::isComplete);
    }

    private static SimulatedStore filled(List<Terms> indexes) {
        var node = new SimulatedStore(1, 4 << 20, indexed(indexes));
        for (int key = 0; key < 2000; key++) {
            byte[] padding = new byte[600];
            node.random.nextBytes(padding);
            Cells cells = new CellWriter(32)
                    .value(VALUE, Bytes.EMPTY, Numbers.ofInt(key), 1, 0, 0)
                    .value(VALUE + 1, Bytes.EMPTY, Bytes.wrap(padding), 1, 0, 0)
                    .finish();
            node.write(TABLE, SimulatedStore.row(SimulatedStore.key(key), RandomData.row(0), cells));
        }
        node.compact();
        node.idle();
        return node;
    }

    private static IndexProgress progress(SimulatedStore node) {
        return node.store.indexProgress().stream()
                .filter(each -> each.table().equals(TABLE))
                .findFirst()
                .orElseThrow();
    }

    private static List<Position> find(SimulatedStore node, int value) {
        return searchAll(
                node,
                new Search(
                        TABLE,
                        TokenSet.ALL,
                        List.of(Criterion.equalTo(REGULAR.id(), REGULAR.of(Numbers.ofInt(value)))),
                        null,
                        10));
    }

    private static List<Position> searchAll(SimulatedStore node, Search first) {
        List<Position> found = new ArrayList<>();
        for (Search search = first; ; ) {
            Hits hits = node.simulation
                    .await(node.store.search(search, node.scheduler.controlLoop()))
                    .getFirst();
            assertThat(hits.found()).hasSizeLessThanOrEqualTo(search.wantedHits());
            found.addAll(hits.found());
            if (hits.end() == null) {
                return found;
            }
            search = new Search(TABLE, search.tokens(), search.criteria(), hits.end(), search.wantedHits());
        }
    }

    private static Set<Position> matches(List<Chunk> chunks, Terms index, Search search) {
        Set<Position> found = new HashSet<>();
        for (Chunk chunk : chunks) {
            Cursor<Partition> partitions = chunk.partitions();
            for (Partition next = partitions.next(); next != null; next = partitions.next()) {
                PartitionKey key = next.key();
                BiConsumer<Bytes, Clustering> test = (term, place) -> {
                    if (search.tokens().contains(key.token())
                            && search.criteria().getFirst().admits(term)) {
                        found.add(new Position(key, place));
                    }
                };
                if (index.listsPartitions()) {
                    index.in(next).toList().forEach(term -> test.accept(term, Clustering.END));
                } else {
                    next.entries().toList().stream()
                            .filter(Row.class::isInstance)
                            .map(Row.class::cast)
                            .forEach(row -> index.in(row).toList().forEach(term -> test.accept(term, row.place())));
                }
            }
        }
        return found;
    }

    private static Criterion anyCriterion(Terms index, RandomGenerator random) {
        byte[] value = new byte[random.nextInt(2)];
        random.nextBytes(value);
        Bytes term = index.of(Bytes.wrap(value));
        return switch (random.nextInt(3)) {
            case 0 -> Criterion.equalTo(index.id(), term);
            case 1 -> Criterion.from(index.id(), term, random.nextBoolean());
            default -> Criterion.upTo(index.id(), term, random.nextBoolean());
        };
    }

    private static void disturb(SimulatedStore node) {
        switch (node.random.nextInt(8)) {
            case 0, 1 -> node.flush();
            case 2 -> node.compact();
            case 3 -> node.crashAndOpen();
            default -> {}
        }
    }

    private static List<Path> indexFiles(SimulatedStore node) {
        return node.files("sstables").stream()
                .filter(file -> file.toString().endsWith(".idx"))
                .toList();
    }

    private static TableSettings indexed(List<Terms> indexes) {
        TableSettings plain = new Options().replicated();
        return new TableSettings(plain.strategy(), plain.packing(), plain.graceSeconds(), false, indexes);
    }

    private static Terms terms(Column column, Index.Aspect aspect) {
        return new Terms(
                new Table(TABLE, "ks", "t", List.of(KEY, PLACE, column), List.of(), TableOptions.DEFAULTS),
                new Index(
                        new TableId(100 + column.id()),
                        column.name(),
                        column.id(),
                        aspect,
                        null,
                        Collections.emptySortedMap()));
    }
}
