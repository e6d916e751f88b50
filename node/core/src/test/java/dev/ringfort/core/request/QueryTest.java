package dev.ringfort.core.request;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.model.NaiveTable;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueryTest {
    private static final TableId TABLE = new TableId(1);

    @Test
    void clipsAndMirrorsAsANaiveModelDoes() {
        for (int seed = 0; seed < 400; seed++) {
            var data = new RandomData(new Random(seed), 4, 10, 1);
            NaiveTable model = filled(data);
            Query drawn = data.query(TABLE);
            Query query = drawn.resumed(null, Integer.MAX_VALUE);
            assertThat(query.answerFrom(model.all()))
                    .as("seed %d", seed)
                    .isEqualTo(new Page(model.select(query.scope(), query.slices(), query.direction()), null));
        }
    }

    @Test
    void pagesOfAnySizeAddUpToTheWholeAnswerWithEachRowOnce() {
        for (int seed = 0; seed < 400; seed++) {
            var data = new RandomData(new Random(seed), 4, 10, 1);
            NaiveTable model = filled(data);
            Query query = data.query(TABLE);
            List<Chunk> pages = pages(query, model.all());
            Chunk whole = model.select(query.scope(), query.slices(), query.direction());
            assertThat(Chunk.of(Merge.partitions(
                            pages.stream().map(Chunk::partitions).toList(), query.direction())))
                    .as("seed %d", seed)
                    .isEqualTo(whole);
            assertThat(pages.stream().flatMap(page -> rows(page).stream())).containsExactlyElementsOf(rows(whole));
            for (Chunk page : pages) {
                assertThat(rows(page).stream()
                                .filter(row -> row.cells().isLive(query.now()))
                                .count())
                        .isLessThanOrEqualTo(query.wantedRows());
            }
        }
    }

    @Test
    void aLongRunOfDeletionsIsPagedThoughItHoldsNoRow() {
        PartitionKey key = PartitionKey.of(Bytes.utf8("queue"));
        ChunkWriter out = new ChunkWriter(64).partition(key, Deletion.NONE, Cells.NONE);
        for (int i = 0; i < 30_000; i++) {
            out.add(new Boundary(RandomData.row(i).before(), new Deletion(i, 0)));
        }
        Chunk table = out.add(new Boundary(Clustering.END, Deletion.NONE)).finish();
        List<Chunk> pages = pages(Query.everything(TABLE, new Scope.Key(key), 0), table);
        assertThat(pages).hasSizeGreaterThan(2);
        assertThat(RandomData.merge(pages)).isEqualTo(table);
    }

    @Test
    void queriesPagesAndMutationsSurviveTheWire() {
        for (int seed = 0; seed < 100; seed++) {
            var data = new RandomData(new Random(seed), 4, 10, 4);
            Chunk table = filled(data).all();
            Query first = data.query(TABLE);
            Page page = first.answerFrom(table);
            Query query = first.resumed(page.end(), 7);
            Mutation mutation = Mutation.of(TABLE, table);
            var out = new Encoder();
            query.encode(out);
            page.encode(out);
            mutation.encode(out);
            var in = new Decoder(out.toBytes());
            assertThat(Query.decode(in)).isEqualTo(query);
            assertThat(Page.decode(in)).isEqualTo(page);
            assertThat(Mutation.decode(in)).isEqualTo(mutation);
            assertThat(in.hasMore()).isFalse();
        }
    }

    @Test
    void digestsDifferExactlyWhenPagesDo() {
        var data = new RandomData(new Random(1), 3, 6, 1);
        Chunk table = filled(data).all();
        Set<Page> pages = Stream.generate(() -> data.query(TABLE).answerFrom(table))
                .limit(500)
                .collect(Collectors.toSet());
        assertThat(pages.stream().map(Page::digest)).doesNotHaveDuplicates();
        for (Page page : pages) {
            assertThat(new Page(new Chunk(page.data().bytes().detached()), page.end()).digest())
                    .isEqualTo(page.digest());
        }
    }

    private static NaiveTable filled(RandomData data) {
        var model = new NaiveTable();
        Stream.generate(data::write).limit(40).forEach(model::write);
        return model;
    }

    private static List<Chunk> pages(Query query, Chunk table) {
        List<Chunk> pages = new ArrayList<>();
        for (Page page = query.answerFrom(table);
                ;
                page = query.resumed(page.end(), query.wantedRows()).answerFrom(table)) {
            pages.add(page.data());
            assertThat(pages).hasSizeLessThan(1000);
            if (page.end() == null) {
                return pages;
            }
        }
    }

    private static List<Row> rows(Chunk chunk) {
        List<Row> rows = new ArrayList<>();
        Cursor<Partition> partitions = chunk.partitions();
        for (Partition partition = partitions.next(); partition != null; partition = partitions.next()) {
            partition.entries().toList().stream()
                    .filter(Row.class::isInstance)
                    .map(Row.class::cast)
                    .forEach(rows::add);
        }
        return rows;
    }
}
