package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.FOLDER;
import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static dev.ringfort.storage.store.SimulatedStore.TABLES;
import static dev.ringfort.storage.store.SimulatedStore.soleRow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.SealedFile;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.sim.SimulatedDisk.Change;
import dev.ringfort.storage.sstable.DamagedFileException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest {
    private static final long MEMORY = 256 << 10;

    @Test
    void aFlippedBitAnywhereGivesTheRightAnswerOrAnErrorThatNamesTheFile() {
        int refused = 0;
        for (int seed = 0; seed < 300; seed++) {
            var node =
                    new SimulatedStore(seed, MEMORY, Options.numbered(seed / 3).replicated());
            Chunk written = fill(node);
            node.cutPower();
            List<Path> files = switch (seed % 3) {
                case 0 -> List.of(FOLDER.resolve("manifest"));
                case 1 -> node.files("log");
                default -> node.files("sstables");
            };
            Path victim = files.get(node.random.nextInt(files.size()));
            int size = (int) node.disk.open(victim).size();
            int position = switch (node.random.nextInt(4)) {
                case 0 -> node.random.nextInt(24);
                case 1 -> size - 1 - node.random.nextInt(Math.min(size, 100));
                default -> node.random.nextInt(size);
            };
            node.disk.flipBit(victim, position, node.random.nextInt(8));
            try {
                node.open(TABLES);
                assertThat(node.readAll(TABLE)).as("seed %d", seed).isEqualTo(written);
                assertThat(victim.toString())
                        .as("every byte of an SSTable matters")
                        .doesNotEndWith(".sst");
                node.close();
            } catch (DamagedFileException | LostDataException loud) {
                assertThat(loud).hasMessageContaining(victim.toString());
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(110);
    }

    @Test
    void damageToTheLastAcknowledgedWriteIsNotTakenForATornTail() {
        var node = new SimulatedStore(1, MEMORY);
        node.write(TABLE, soleRow(1, 1, 100));
        node.idle();
        node.cutPower();
        node.disk.flipBit(node.files("log").getFirst(), 100, 0);
        node.open(TABLES);
        assertThatThrownBy(() -> node.readAll(TABLE))
                .hasMessageContaining("acknowledged writes at byte 24 are damaged");
    }

    @ParameterizedTest
    @ValueSource(strings = {"manifest", "log/0000000001.log", "sstables/0000000001.sst"})
    void aMissingFileIsRefusedByName(String name) {
        var node = new SimulatedStore(1, MEMORY);
        node.write(TABLE, soleRow(1, 1, 100));
        node.close();
        node.disk.delete(FOLDER.resolve(name));
        assertThatThrownBy(() -> {
                    node.open(TABLES);
                    node.readAll(TABLE);
                })
                .hasMessageContaining(name + ": it is missing");
    }

    @Test
    void filesFromANewerReleaseAreRefusedByName() {
        var node = new SimulatedStore(1, MEMORY);
        node.write(TABLE, soleRow(1, 1, 100));
        node.close();

        Disk.File segment = node.disk.open(node.files("log").getFirst());
        setVersionNine(segment, 0, 4, 20);
        assertThatThrownBy(() -> node.open(TABLES)).hasMessageContainingAll(".log", "newer Ringfort", "format 9");

        Disk.File sstable = node.disk.open(node.files("sstables").getFirst());
        int size = (int) sstable.size();
        ByteBuffer summaryOffset = ByteBuffer.allocate(Long.BYTES);
        sstable.read(size - 20, summaryOffset);
        setVersionNine(sstable, (int) summaryOffset.getLong(0), size - 12, size - 4);
        assertThatThrownBy(() -> node.open(TABLES)).hasMessageContainingAll(".sst", "newer Ringfort", "format 9");

        new SealedFile(node.disk, FOLDER.resolve("manifest"), "manifest", 9).write(_ -> {});
        assertThatThrownBy(() -> node.open(TABLES)).hasMessageContainingAll("manifest", "newer Ringfort", "format 9");
    }

    @Test
    void aCompactionDoesNotSpreadADamagedBlock() {
        var node = new SimulatedStore(1, MEMORY);
        for (int key = 0; key < 2; key++) {
            node.write(TABLE, soleRow(key, 1, 100));
            node.flush();
        }
        node.crashAndOpen();
        List<Path> before = node.files("sstables");
        node.disk.flipBit(before.getFirst(), 10, 0);
        assertThatThrownBy(node::compact).isInstanceOf(DamagedFileException.class);
        node.idle();
        assertThat(node.files("sstables")).isEqualTo(before);
    }

    @Test
    void afterAFailedSyncOfTheLogWritesFailAndReadsGoOn() {
        var node = new SimulatedStore(1, MEMORY);
        node.write(TABLE, soleRow(1, 1, 10));
        var syncs = new AtomicInteger();
        node.disk.beforeEachChange(change -> {
            if (change == Change.SYNC && syncs.incrementAndGet() == 1) {
                throw failure("Input/output error");
            }
        });
        for (int attempt = 0; attempt < 3; attempt++) {
            assertThatThrownBy(() -> node.write(TABLE, soleRow(2, 1, 10)))
                    .hasMessageContainingAll("could not be synced", "Input/output error");
            node.idle();
        }
        assertThat(syncs).hasValue(1);
        assertThat(node.readAll(TABLE)).isEqualTo(soleRow(1, 1, 10));
        node.close();
        node.open(TABLES);
        node.write(TABLE, soleRow(2, 1, 10));
    }

    @Test
    void whileTheDiskTakesNoBytesWritesFailReadsGoOnAndWritesResumeWithRoom() {
        var node = new SimulatedStore(1, MEMORY);
        Chunk written = fill(node);
        Consumer<Change> full = change -> {
            if (change == Change.WRITE) {
                throw failure("No space left on device");
            }
        };
        node.cutPower();
        node.disk.beforeEachChange(full);
        node.open(TABLES);
        assertThatThrownBy(() -> node.write(TABLE, soleRow(1, 1, 10))).hasMessageContaining("No space left");
        assertThatThrownBy(node::flush).hasMessageContaining("No space left");
        assertThat(node.readAll(TABLE)).isEqualTo(written);

        node.disk.beforeEachChange(_ -> {});
        node.simulation.runUntil(() -> node.store.stats().memtableBytes() == 0);
        node.write(TABLE, soleRow(2, 1, 10));
        node.crashAndOpen();
        assertThat(node.readAll(TABLE)).isEqualTo(RandomData.merge(List.of(written, soleRow(2, 1, 10))));
    }

    @Test
    void theFilesOfAFlushThatCouldNotBeCommittedGoWithTheNextCommit() {
        var node = new SimulatedStore(1, MEMORY);
        node.write(TABLE, soleRow(1, 1, 10));
        node.disk.beforeEachChange(change -> {
            if (change == Change.RENAME) {
                throw failure("Input/output error");
            }
        });
        assertThatThrownBy(node::flush).hasMessageContaining("Input/output error");
        node.disk.beforeEachChange(_ -> {});
        node.flush();
        node.idle();
        assertThat(node.files("sstables")).hasSize(1);
        assertThat(node.readAll(TABLE)).isEqualTo(soleRow(1, 1, 10));
    }

    @Test
    void passingFailuresAnywhereLoseNoAcknowledgedWrite() {
        for (int seed = 0; seed < 30; seed++) {
            var node = new SimulatedStore(seed, 64 << 10);
            List<Chunk> acknowledged = new ArrayList<>();
            for (int life = 0; life < 4; life++) {
                node.disk.beforeEachChange(change -> {
                    if (node.random.nextInt(change == Change.SYNC ? 300 : 25) == 0) {
                        throw failure("a passing fault");
                    }
                });
                for (int i = 0; i < 200; i++) {
                    Chunk write = soleRow(life * 200 + i, 1, 300);
                    if (node.simulation.await(
                            node.start(Mutation.of(TABLE, write)).handle((_, failure) -> failure == null))) {
                        acknowledged.add(write);
                    }
                    node.simulation.runFor(Duration.ofMillis(100));
                }
                node.crashAndOpen();
                Chunk found = node.readAll(TABLE);
                assertThat(RandomData.merge(List.of(found, RandomData.merge(acknowledged))))
                        .as("seed %d", seed)
                        .isEqualTo(found);
            }
            node.close();
        }
    }

    /** Leaves data in both SSTables and the log. */
    private static Chunk fill(SimulatedStore node) {
        var data = new RandomData(node.random, 20, 10, 60);
        List<Chunk> writes = Stream.generate(data::write).limit(40).toList();
        writes.subList(0, 20).forEach(write -> node.write(TABLE, write));
        node.flush();
        writes.subList(20, 40).forEach(write -> node.write(TABLE, write));
        node.idle();
        return RandomData.merge(writes);
    }

    private static void setVersionNine(Disk.File file, int checkedFrom, int versionAt, int checksumAt) {
        file.write(versionAt, new Encoder().i32(9).toBytes().asBuffer());
        byte[] checked = new byte[checksumAt - checkedFrom];
        file.read(checkedFrom, ByteBuffer.wrap(checked));
        file.write(
                checksumAt,
                new Encoder().i32(Bytes.wrap(checked).crc32c()).toBytes().asBuffer());
    }

    private static UncheckedIOException failure(String message) {
        return new UncheckedIOException(new IOException(message));
    }

    @Test
    void anotherSsTableOfTheTableUnderAFilesNameIsRefusedAtEveryStart() {
        var node = new SimulatedStore(1, 1 << 20);
        for (long timestamp = 1; timestamp <= 2; timestamp++) {
            node.write(SimulatedStore.TABLE, SimulatedStore.soleRow(1, timestamp, 10));
            node.flush();
        }
        node.close();
        List<Path> files = node.files("sstables");
        Disk.File older = node.disk.open(files.getFirst());
        ByteBuffer content = ByteBuffer.allocate((int) older.size());
        older.read(0, content);
        node.disk.create(files.getLast()).write(0, content.flip());

        for (int start = 0; start < 2; start++) {
            node.open(SimulatedStore.TABLES);
            assertThatThrownBy(() -> node.readAll(SimulatedStore.TABLE))
                    .hasMessageContaining(files.getLast() + ": it is not the file");
            node.write(SimulatedStore.OTHER, SimulatedStore.soleRow(1, start, 10));
            node.close();
        }
    }
}
