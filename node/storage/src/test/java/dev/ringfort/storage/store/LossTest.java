package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.OTHER;
import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static dev.ringfort.storage.store.SimulatedStore.TABLES;
import static dev.ringfort.storage.store.SimulatedStore.key;
import static dev.ringfort.storage.store.SimulatedStore.soleRow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Entry;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of damage once it has been found. */
class LossTest {
    private static final int KEYS = 2000;

    private final SimulatedStore node =
            new SimulatedStore(1, 16 << 20, new Options().compression("Noop").unreplicated());

    @Test
    void aDamagedBlockCostsItsOwnKeysAloneAndTheFileIsSetAsideOnceTheLossIsAccepted() {
        Chunk written = node.noisyRows(0, KEYS, 1, 100);
        Path file = damagedFile(written, 100_000);

        Loss loss = verify().getFirst();
        List<Integer> lost = keysIn(loss.tokens());
        assertThat(lost).hasSizeBetween(1, 40);
        assertThatThrownBy(() -> node.read(lookup(lost.getFirst())))
                .isInstanceOf(LostDataException.class)
                .hasMessageContainingAll(file.toString(), "scrub");
        keysIn(loss.tokens().rest()).forEach(key -> node.check(lookup(key), written));
        Page beforeTheLoss = node.read(Query.everything(TABLE, new Scope.Range(TokenRange.ALL), 0));
        assertThat(beforeTheLoss.data().partitions().toList())
                .hasSameSizeAs(keysIn(TokenSet.of(loss.tokens().rest().ranges().getFirst())));

        node.simulation.await(node.store.maintenance().giveUp(loss, loss.tokens()));
        node.idle();
        assertThat(node.files("sstables")).contains(Path.of(file + ".damaged")).doesNotContain(file);
        node.crashAndOpen();
        assertThat(node.readAll(TABLE).partitions().toList())
                .as("the key before the block is sound")
                .hasSize(KEYS - lost.size() + 1);
        assertThat(verify()).isEmpty();
    }

    @Test
    void acceptingALossInAWidePartitionCostsTheDamagedBlocksAloneAndDeletesNothingElse() {
        for (int seed = 0; seed < 40; seed++) {
            var own = new SimulatedStore(
                    seed,
                    16 << 20,
                    new Options().compression("Noop", "chunk_length_in_kb", "4").replicated());
            ChunkWriter older = new ChunkWriter(64).partition(key(1), Deletion.NONE, Cells.NONE);
            ChunkWriter newer = new ChunkWriter(64).partition(key(1), Deletion.NONE, Cells.NONE);
            for (int row = 0; row < 600; row++) {
                Clustering place = RandomData.row(row);
                if (row % 30 % 20 == 0) {
                    newer.add(new Boundary(place.before(), row % 30 == 0 ? new Deletion(2, 0) : Deletion.NONE));
                }
                older.add(new Row(place, own.noise(1, 1, 0)));
                newer.add(new Row(place, row % 2 == 0 ? own.noise(3, 100, 0) : Cells.NONE));
            }
            own.write(TABLE, newer.finish());
            own.flush();
            own.write(TABLE, older.finish());
            List<Entry> before = liveRows(own);
            own.random
                    .ints(3, 0, 30_000)
                    .forEach(at -> own.disk.flipBit(own.files("sstables").getFirst(), at, 0));

            Loss loss =
                    own.simulation.await(own.store.maintenance().verify(TABLES)).getFirst();
            own.simulation.await(own.store.maintenance().giveUp(loss, loss.tokens()));
            WellFormed.check(own.read(lookup(1)).data());
            List<Entry> after = liveRows(own);
            assertThat(after)
                    .extracting(Entry::place)
                    .containsAll(before.stream().map(Entry::place).toList());
            assertThat(before.stream().filter(row -> !after.contains(row)))
                    .as("seed %d", seed)
                    .hasSizeBetween(1, 30);
        }
    }

    private static List<Entry> liveRows(SimulatedStore store) {
        return Ledger.live(store.readAll(TABLE)).partitions().next().entries().toList();
    }

    @Test
    void aRefillDiscardsRepairedDataInItsRangeAndKeepsUnrepairedWrites() {
        node.write(TABLE, node.noisyRows(0, KEYS, 1, 1));
        node.flush();
        List<Chunk> deletions = IntStream.range(0, KEYS)
                .mapToObj(key -> Ledger.deletion(key, 2, node.now()))
                .toList();
        var _ = damagedFile(RandomData.merge(deletions), 20_000);
        node.configure(new Options().replicated());
        Loss loss = verify().getFirst();
        int onlyHere = keysIn(loss.tokens()).getFirst();
        node.write(TABLE, soleRow(onlyHere, 3, 10));
        node.flush();

        assertThat(Ledger.live(node.readAll(TABLE, Part.READABLE)).partitions().toList())
                .as("without the discard, deleted rows would be back")
                .hasSameSizeAs(keysIn(loss.tokens()));
        assertThat(node.readAll(TABLE, Part.UNREPAIRED)).isEqualTo(soleRow(onlyHere, 3, 10));
        node.simulation.await(node.store.maintenance().refilled(loss, loss.tokens()));
        node.crashAndOpen();
        assertThat(Ledger.live(node.readAll(TABLE))).isEqualTo(soleRow(onlyHere, 3, 10));
    }

    @Test
    void aRefillThatBeganBeforeMoreDamageWasFoundSettlesNothing() {
        Path file = damagedFile(node.noisyRows(0, KEYS, 1, 100), 1000);
        Loss first = verify().getFirst();
        node.disk.flipBit(file, 100_000, 0);
        TokenSet both = verify().getFirst().tokens();

        node.simulation.await(node.store.maintenance().refilled(first, first.tokens()));
        assertThat(both.ranges()).hasSize(2);
        assertThat(node.store.maintenance().losses()).extracting(Loss::tokens).containsExactly(both);
    }

    @Test
    void damageThatNobodyReadsIsFoundUnasked() {
        var _ = damagedFile(node.noisyRows(0, KEYS, 1, 100), 1000);

        node.simulation.runUntil(() -> !node.store.maintenance().losses().isEmpty());
        assertThat(node.store.maintenance().losses()).hasSize(1);
    }

    @Test
    void aFileWhoseSummaryIsDamagedWhileItIsOpenIsWrittenAgainWithoutLoss() {
        Chunk written = node.noisyRows(0, KEYS, 1, 100);
        node.write(TABLE, written);
        node.flush();
        Path file = node.files("sstables").getFirst();
        node.disk.flipBit(file, (int) node.disk.open(file).size() - 1, 0);

        assertThat(verify()).hasSize(1);
        node.idle();
        node.crashAndOpen();
        assertThat(node.readAll(TABLE)).isEqualTo(written);
    }

    @Test
    void aMissingFileThatComesBackIsUsedAgain() {
        node.write(TABLE, soleRow(1, 1, 10));
        node.close();
        Path file = node.files("sstables").getFirst();
        Path away = file.resolveSibling("away");
        node.disk.rename(file, away);
        node.open(TABLES);
        node.write(TABLE, soleRow(2, 1, 10));
        assertThatThrownBy(node::compact).isInstanceOf(LostDataException.class);
        assertThatThrownBy(() -> node.readAll(TABLE)).hasMessageContaining(file + ": it is missing");
        node.close();

        node.disk.rename(away, file);
        node.open(TABLES);
        assertThat(node.readAll(TABLE)).isEqualTo(RandomData.merge(List.of(soleRow(1, 1, 10), soleRow(2, 1, 10))));
    }

    @ParameterizedTest(name = "the segment is gone: {0}")
    @ValueSource(booleans = {false, true})
    void aLossInTheLogOutlivesRestartsUntilItIsSettledAndNoLonger(boolean gone) {
        node.write(OTHER, soleRow(0, 1, 100));
        node.flush();
        IntStream.range(1, 4).forEach(key -> node.write(TABLE, soleRow(key, 1, 100)));
        node.idle();
        node.cutPower();
        Path segment = node.files("log").getFirst();
        if (gone) {
            node.disk.delete(segment);
        } else {
            node.disk.flipBit(segment, 400, 0);
        }

        for (int life = 0; life < 3; life++) {
            node.open(TABLES);
            assertThatThrownBy(() -> node.read(lookup(1))).hasMessageContaining(segment.toString());
            if (life == 1) {
                node.flush();
            }
            node.cutPower();
        }
        node.open(TABLES);
        node.store
                .maintenance()
                .losses()
                .forEach(loss -> node.simulation.await(node.store.maintenance().giveUp(loss, TokenSet.ALL)));
        node.crashAndOpen();
        assertThat(node.readAll(TABLE))
                .isEqualTo(gone ? Chunk.EMPTY : RandomData.merge(List.of(soleRow(1, 1, 100), soleRow(3, 1, 100))));
        assertThat(node.readAll(OTHER)).isEqualTo(soleRow(0, 1, 100));
    }

    private Path damagedFile(Chunk data, int position) {
        node.write(TABLE, data);
        node.close();
        Path file = node.files("sstables").getLast();
        node.disk.flipBit(file, position, 0);
        node.open(TABLES);
        return file;
    }

    private List<Loss> verify() {
        return node.simulation.await(node.store.maintenance().verify(TABLES));
    }

    private static List<Integer> keysIn(TokenSet tokens) {
        return IntStream.range(0, KEYS)
                .filter(key -> tokens.contains(key(key).token()))
                .boxed()
                .toList();
    }

    private static Query lookup(int key) {
        return Query.everything(TABLE, new Scope.Key(key(key)), 0);
    }
}
