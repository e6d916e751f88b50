package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.OTHER;
import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static dev.ringfort.storage.store.SimulatedStore.TABLES;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Update;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PowerCutTest {
    private static final long MEMORY = 64 << 10;

    @ParameterizedTest(name = "options {0}, purging: {1}")
    @CsvSource({"0, false", "1, false", "2, false", "3, false", "4, true", "5, true", "6, true", "7, true"})
    void noAcknowledgedWriteIsLostAndNothingDeletedIsBackAtWhicheverChangeOfTheDiskThePowerGoes(
            int seed, boolean purging) {
        int change = 0;
        for (boolean cut = true; cut; change++) {
            var history = new History(seed, purging);
            cut = history.runUntilChange(change, purging ? 40 : 25);
            if (!cut) {
                assertThat(history.node.store.stats().compactions()).isPositive();
            }
            history.node.cutPower();
            history.recoverAndCheck();
            history.node.close();
        }
        assertThat(change).as("the changes that the history makes").isGreaterThan(200);
    }

    @Test
    void norThroughKillsAndPowerCutsOneAfterAnotherAndDuringRecovery() {
        for (int seed = 0; seed < Integer.getInteger("seeds", 48); seed++) {
            var history = new History(seed, seed / 12 % 2 == 1);
            SimulatedStore node = history.node;
            for (int life = 0; life < 8; life++) {
                history.runUntilChange(node.random.nextInt(120), 1000);
                for (int tries = node.random.nextInt(3); tries > 0; tries--) {
                    end(node);
                    history.dieAtChange(node.random.nextInt(8));
                    try {
                        node.open(TABLES);
                    } catch (UncheckedIOException died) {
                        assertThat(history.dead).isTrue();
                    }
                }
                end(node);
                history.recoverAndCheck();
            }
            node.close();
        }
    }

    /** After a kill, the next run can read what was not synced. */
    private static void end(SimulatedStore node) {
        if (node.random.nextBoolean()) {
            node.cutPower();
        }
        node.scheduler.stop();
        node.disk.beforeEachChange(_ -> {});
    }

    /** Writes the same data to two tables at once, amid flushes and compactions. */
    private static final class History {
        final SimulatedStore node;
        final Supplier<Chunk> writes;

        /** What of the data must be kept. */
        final UnaryOperator<Chunk> view;

        final List<Chunk> attempted = new ArrayList<>();
        Chunk recovered = Chunk.EMPTY;
        int acknowledged;
        int changesLeft;
        boolean dead;

        /** Without purging, timestamps tie and arrive late, and every tombstone must be kept too. */
        History(int seed, boolean purging) {
            Options options = Options.numbered(seed).with("gc_grace_seconds", 0);
            node = new SimulatedStore(seed, MEMORY, purging ? options.unreplicated() : options.replicated());
            writes = purging ? new Ledger(node)::next : new RandomData(node.random, 30, 8, 60)::write;
            view = purging ? Ledger::live : UnaryOperator.identity();
        }

        void dieAtChange(int change) {
            changesLeft = change;
            dead = false;
            node.disk.beforeEachChange(_ -> {
                if (changesLeft-- <= 0) {
                    dead = true;
                    node.scheduler.stop();
                    throw new UncheckedIOException(new IOException("the process is gone"));
                }
            });
        }

        /** Returns whether the change was reached. */
        @CanIgnoreReturnValue
        boolean runUntilChange(int change, int rounds) {
            dieAtChange(change);
            for (int round = 0; round < rounds && !dead; round++) {
                List<CompletableFuture<Void>> work = new ArrayList<>();
                for (int i = node.random.nextInt(8); i >= 0; i--) {
                    work.add(write());
                }
                switch (node.random.nextInt(12)) {
                    case 0 -> work.add(node.store.maintenance().flush(Set.of(TABLE)));
                    case 1 -> work.add(node.store.maintenance().compact(Set.of(OTHER)));
                    case 2 ->
                        work.add(CompletableFuture.runAsync(
                                () -> {}, task -> node.scheduler.controlLoop().schedule(Duration.ofSeconds(11), task)));
                    default -> {}
                }
                node.simulation.runUntil(() -> dead || work.stream().allMatch(CompletableFuture::isDone));
            }
            if (!dead) {
                CompletableFuture<Void> closed = node.store.close();
                node.simulation.runUntil(() -> dead || closed.isDone());
            }
            return dead;
        }

        /** The log keeps order, so what survives is some beginning of the writes, with all acknowledged ones in it. */
        void recoverAndCheck() {
            node.open(TABLES);
            List<Chunk> allowed = new ArrayList<>();
            allowed.add(RandomData.merge(
                    Stream.concat(Stream.of(recovered), attempted.stream().limit(acknowledged))
                            .toList()));
            attempted.stream()
                    .skip(acknowledged)
                    .forEach(write -> allowed.add(RandomData.merge(List.of(allowed.getLast(), write))));
            allowed.replaceAll(view);
            recovered = view.apply(node.readAll(TABLE));
            assertThat(recovered).as("seed %d", node.seed).isIn(allowed).isEqualTo(view.apply(node.readAll(OTHER)));
            attempted.clear();
            acknowledged = 0;
        }

        private CompletableFuture<Void> write() {
            Chunk write = writes.get();
            attempted.add(write);
            int count = attempted.size();
            return node.start(new Mutation(List.of(new Update(TABLE, write), new Update(OTHER, write))))
                    .thenRun(() -> acknowledged = Math.max(acknowledged, count));
        }
    }
}
