package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.OTHER;
import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static dev.ringfort.storage.store.SimulatedStore.TABLES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.model.RandomData;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FullDiskTest {
    private static final long DISK = 6 << 20;

    private final List<Chunk> acknowledged = new ArrayList<>();

    @ParameterizedTest(name = "{0} bytes of memory")
    @ValueSource(longs = {256 << 10, 256 << 20})
    void writesUseMostOfTheDiskAndAreThenRefusedBeforeAnythingFails(long memory) {
        var node = new SimulatedStore(1, memory, new Options().replicated());
        node.disk.setCapacity(DISK);

        assertThat(fill(node)).isInstanceOf(WriteRefusedException.class).hasMessageContaining("the disk is full");
        assertThat(node.figures().bytes()).as("%s", node.store.stats()).isGreaterThan(DISK * 3 / 4);
        node.crashAndOpen();
        assertThat(node.readAll(TABLE).equals(RandomData.merge(acknowledged))).isTrue();

        node.disk.setCapacity(2 * DISK);
        write(node);
        node.compact();
        assertThat(node.readAll(TABLE).equals(RandomData.merge(acknowledged))).isTrue();
    }

    @Test
    void droppingATableMakesRoom() {
        var node = new SimulatedStore(1, 1 << 20, new Options().replicated());
        node.disk.setCapacity(DISK);
        assertThat(fill(node)).isInstanceOf(WriteRefusedException.class);

        node.setTables(Set.of(OTHER));
        node.idle();
        node.write(OTHER, node.noisyRows(0, 1000, 1, 1000));
    }

    @Test
    void whenSomethingElseTakesTheLastByteReadsGoOnAndARestartWorks() {
        var node = new SimulatedStore(1, 1 << 20, new Options().replicated());
        IntStream.range(0, 40).forEach(_ -> write(node));
        node.idle();
        node.disk.setCapacity(0);

        for (int life = 0; life < 2; life++) {
            assertThatThrownBy(() -> write(node)).isInstanceOf(WriteRefusedException.class);
            assertThat(node.readAll(TABLE).equals(RandomData.merge(acknowledged)))
                    .isTrue();
            node.crashAndOpen();
        }
        node.disk.setCapacity(DISK);
        write(node);

        node.close();
        node.open(TABLES);
        assertThat(node.readAll(TABLE).equals(RandomData.merge(acknowledged))).isTrue();
    }

    private Throwable fill(SimulatedStore node) {
        return catchThrowable(() -> IntStream.range(0, 10_000).forEach(_ -> write(node)));
    }

    private void write(SimulatedStore node) {
        Chunk rows = node.noisyRows(10 * acknowledged.size(), 10 * acknowledged.size() + 10, 1, 1000);
        node.write(TABLE, rows);
        acknowledged.add(rows);
    }
}
