package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.port.Clock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompactionTest {
    private static final long MEMORY = 256 << 10;

    private int keys;

    @ParameterizedTest(name = "{0} {1}={2}")
    @CsvSource({
        "SizeTiered, min_sstable_size, 1, 6",
        "SizeTiered, min_threshold, 40, 15",
        "SizeTiered, enabled, false, 15",
        "Unified, scaling_parameters, T4, 6",
        "Unified, scaling_parameters, 2, 6",
        "Unified, scaling_parameters, T16, 15",
        "Unified, scaling_parameters, 'T16, L10', 15",
        "Unified, scaling_parameters, L100, 1",
        "Leveled, fanout_size, 100, 1"
    })
    void fifteenEqualFlushesLeaveTheRunsThatTheOptionsAskFor(String strategy, String option, String value, int runs) {
        var node = new SimulatedStore(
                1, 16 << 20, new Options().strategy(strategy, option, value).replicated());
        List<Chunk> written = new ArrayList<>();
        for (int flush = 0; flush < 15; flush++) {
            written.add(flush(node, 100, 1));
            node.idle();
        }

        assertThat(node.figures().runs()).isEqualTo(runs);
        assertThat(node.readAll(TABLE).equals(RandomData.merge(written))).isTrue();
    }

    @Test
    void timeWindowsAreNeverMixedAndEachBecomesOneRunOnceItHasPassed() {
        Options hours =
                new Options().strategy("TimeWindow", "compaction_window_unit", "HOURS", "compaction_window_size", "2");
        var node = new SimulatedStore(1, 16 << 20, hours.replicated());
        for (int flush = 0; flush < 15; flush++) {
            var _ = flush(node, 10, TimeUnit.MINUTES.toMicros(40L * flush));
        }
        node.idle();
        assertThat(node.figures().runs())
                .as("four windows that have passed, and three flushes")
                .isEqualTo(7);

        node.compact();
        assertThat(node.figures().runs()).isEqualTo(5);
    }

    @Test
    void aMergeNeedsAFewFilesOfSpareSpaceHoweverLargeItIs() {
        var node = new SimulatedStore(1, MEMORY, new Options().replicated());
        for (int flush = 0; flush < 100; flush++) {
            var _ = flush(node, 30, 1);
        }
        node.idle();
        long atRest = node.disk.usedBytes();
        var peak = new AtomicLong();
        node.disk.beforeEachChange(_ -> peak.accumulateAndGet(node.disk.usedBytes(), Math::max));
        long files = node.figures().runs() + 2;

        node.compact();
        assertThat(node.figures().runs()).isEqualTo(1);
        assertThat(peak.get() - atRest).isBetween(1L, Math.min(atRest / 5, files * (MEMORY / 8 + 8192)));
    }

    @Test
    void shortMergesGoOnBesideALongOne() {
        var node = new SimulatedStore(1, MEMORY, new Options().replicated());
        for (int flush = 0; flush < 150; flush++) {
            var _ = flush(node, 30, 1);
        }
        node.idle();
        CompletableFuture<Void> all = node.store.maintenance().compact(Set.of(TABLE));
        node.simulation.runUntil(() -> !node.store.stats().mergings().isEmpty());
        long before = node.store.stats().compactions();

        IntStream.range(0, 4).forEach(_ -> flush(node, 1, 1));
        node.simulation.runUntil(() -> node.store.stats().compactions() > before);
        assertThat(all).isNotDone();
        assertThat(node.store.stats().mergings())
                .singleElement()
                .satisfies(progress -> assertThat(progress.completedBytes()).isBetween(1L, progress.totalBytes() - 1));
        node.simulation.await(all);
    }

    @Test
    void writesSlowDownStepByStepWhileCompactionIsBehindAndSpeedUpOnceItIsNot() {
        var node = new SimulatedStore(1, 16 << 20, new Options().replicated());
        node.disk.beforeEachChange(_ -> {
            if (StackWalker.getInstance()
                    .walk(frames ->
                            frames.anyMatch(frame -> frame.getClassName().endsWith("Rewriter")))) {
                throw new UncheckedIOException(new IOException("compaction is stuck"));
            }
        });
        List<Long> limits = new ArrayList<>();
        for (int flush = 0; flush < 32; flush++) {
            var _ = flush(node, 1, 1);
            node.store.stats().writeLimit().ifPresent(limits::add);
        }
        assertThat(limits).hasSizeBetween(10, 20).isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(IntStream.range(1, limits.size())).allMatch(i -> limits.get(i) > limits.get(i - 1) * 0.8);
        assertThat(secondsToWrite(node, 2_000_000)).isGreaterThan(1_800_000.0 / limits.getLast());

        node.disk.beforeEachChange(_ -> {});
        node.simulation.runUntil(() -> node.store.stats().writeLimit().isEmpty());
        assertThat(secondsToWrite(node, 2_000_000)).isLessThan(1_000_000.0 / limits.getLast());
    }

    @Test
    void compactionGivesWayOnlyToRequests() {
        var node = new SimulatedStore(1, MEMORY);
        var nanos = new AtomicLong();
        var clock = new Clock() {
            @Override
            public long micros() {
                return 0;
            }

            @Override
            public long nanos() {
                return nanos.get();
            }
        };
        var pace = new Pace(new Catalog(null, null, Manifest.EMPTY), null, clock, node.scheduler);
        ToLongFunction<Runnable> millisRestedPerSecond = meanwhile -> {
            Duration before = node.scheduler.rested();
            for (int step = 0; step < 100_000; step++) {
                nanos.addAndGet(10_000);
                meanwhile.run();
                pace.giveWay();
            }
            return node.scheduler.rested().minus(before).toMillis();
        };

        assertThat(millisRestedPerSecond.applyAsLong(() -> {})).isZero();
        assertThat(millisRestedPerSecond.applyAsLong(pace::noteRequest)).isBetween(2900L, 3100L);
    }

    private double secondsToWrite(SimulatedStore node, int bytes) {
        long start = node.simulation.nanos();
        IntStream.range(0, 20).forEach(_ -> node.write(TABLE, SimulatedStore.soleRow(keys++, 1, bytes / 20)));
        return (node.simulation.nanos() - start) / 1e9;
    }

    @CanIgnoreReturnValue
    private Chunk flush(SimulatedStore node, int rows, long timestamp) {
        Chunk data = node.noisyRows(keys, keys += rows, timestamp, 1000);
        node.write(TABLE, data);
        node.flush();
        return data;
    }
}
