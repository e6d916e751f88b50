package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static dev.ringfort.storage.store.SimulatedStore.soleRow;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.model.RandomData;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PurgeTest {
    private static final long MEMORY = 1 << 20;
    private static final int GRACE = 100;

    private final Options options = new Options().with("gc_grace_seconds", GRACE);
    private final SimulatedStore node = new SimulatedStore(1, MEMORY, options.unreplicated());

    @Test
    void deletedDataGoesUnaskedOnceTheGraceHasPassedAndNoSooner() {
        node.write(TABLE, soleRow(1, 1, 10));
        node.flush();
        Chunk deletion = Ledger.deletion(1, 2, node.now());
        node.write(TABLE, deletion);
        node.compact();
        pass(GRACE - 5);
        assertThat(node.readAll(TABLE)).isEqualTo(deletion);

        pass(20);
        assertThat(node.readAll(TABLE)).isEqualTo(Chunk.EMPTY);
        assertThat(node.files("sstables")).isEmpty();
    }

    @Test
    void aRunThatIsMostlyDeletedIsSweptUnasked() {
        IntStream.range(0, 100).forEach(key -> node.write(TABLE, soleRow(key, 1, 100)));
        node.flush();
        IntStream.range(1, 100).forEach(key -> node.write(TABLE, Ledger.deletion(key, 2, node.now())));
        node.flush();

        pass(GRACE + 20);
        assertThat(node.readAll(TABLE)).isEqualTo(soleRow(0, 1, 100));
    }

    @Test
    void aTombstoneThatOtherReplicasMayLackStays() {
        node.configure(options.replicated());
        Chunk deletion = Ledger.deletion(1, 2, node.now());
        node.write(TABLE, deletion);
        node.flush();

        pass(GRACE + 20);
        node.compact();
        assertThat(node.readAll(TABLE)).isEqualTo(deletion);
    }

    @ParameterizedTest(name = "flushed: {0}")
    @ValueSource(booleans = {false, true})
    void aTombstoneStaysWhileOlderDataSitsElsewhere(boolean flushed) {
        Chunk deletion = Ledger.deletion(1, 5, node.now());
        node.write(TABLE, RandomData.merge(List.of(deletion, Ledger.deletion(2, 5, node.now()))));
        node.flush();
        node.configure(options.replicated());
        node.write(TABLE, soleRow(1, 5, 10));
        if (flushed) {
            node.flush();
        }
        node.configure(options.unreplicated());

        pass(GRACE + 20);
        assertThat(node.readAll(TABLE)).as("the other tombstone hides nothing").isEqualTo(deletion);
    }

    @Test
    void aReplayDoesNotBringBackWhatAPurgedTombstoneHid() {
        node.write(SimulatedStore.OTHER, soleRow(1, 1, 10)); // Holds on to the log.
        node.write(TABLE, soleRow(1, 1, 10));
        node.write(TABLE, Ledger.deletion(1, 2, node.now()));
        node.simulation.await(node.store.maintenance().flush(Set.of(TABLE)));
        pass(GRACE + 20);
        assertThat(node.files("sstables")).isEmpty();

        node.crashAndOpen();
        assertThat(node.readAll(TABLE)).isEqualTo(Chunk.EMPTY);
        assertThat(node.readAll(SimulatedStore.OTHER)).isEqualTo(soleRow(1, 1, 10));
    }

    @Test
    void aWindowThatHasExpiredWhollyIsDroppedWithoutBeingRead() {
        node.configure(options.strategy("TimeWindow", "compaction_window_unit", "MINUTES")
                .unreplicated());
        List<Chunk> windows = new ArrayList<>();
        for (int window = 0; window < 3; window++) {
            Clustering place = RandomData.row(window);
            windows.add(RandomData.merge(IntStream.range(0, 50)
                    .mapToObj(key -> SimulatedStore.row(
                            SimulatedStore.key(key), place, node.noise(node.now() * 1_000_000, 100, 1000)))
                    .toList()));
            node.write(TABLE, windows.getLast());
            node.flush();
            pass(60);
        }
        List<Path> files = node.files("sstables");
        node.disk.flipBit(files.getFirst(), 10, 0); // Whoever read it would notice.
        node.close();
        node.simulation.runFor(Duration.ofSeconds(1000 + GRACE - 180));
        node.open(SimulatedStore.TABLES);
        long readBefore = node.disk.bytesRead();

        pass(20);
        assertThat(node.disk.bytesRead()).isEqualTo(readBefore);
        assertThat(node.files("sstables")).isEqualTo(files.subList(1, 3));
        assertThat(node.readAll(TABLE)).isEqualTo(RandomData.merge(windows.subList(1, 3)));
    }

    @Test
    void anExpiredWindowStaysWhileItHidesAnOlderValue() {
        node.configure(options.strategy("TimeWindow", "timestamp_resolution", "SECONDS")
                .unreplicated());
        node.write(TABLE, soleRow(1, 1, 10));
        node.flush();
        Chunk expiring = SimulatedStore.row(SimulatedStore.key(1), Clustering.SOLE_ROW, node.noise(node.now(), 10, 5));
        node.write(TABLE, expiring);
        node.flush();

        pass(GRACE + 60);
        node.compact();
        assertThat(node.readAll(TABLE)).isEqualTo(expiring);
    }

    private void pass(int seconds) {
        node.simulation.runFor(Duration.ofSeconds(seconds));
    }
}
