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
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PowerCutTest {
    private static final long MEMORY = 64 << 10;

    @Test
    void noAcknowledgedWriteIsLostAtWhicheverChangeOfTheDiskThePowerGoes() {
        int change = 0;
        for (boolean cut = true; cut; change++) {
            var history = new History(new SimulatedStore(1, MEMORY));
            cut = history.runUntilChange(change, 25);
            history.node.cutPower();
            history.recoverAndCheck();
            history.node.close();
        }
        assertThat(change).as("the changes that the history makes").isGreaterThan(200);
    }

    @Test
    void norThroughKillsAndPowerCutsOneAfterAnotherAndDuringRecovery() {
        for (int seed = 0; seed < 25; seed++) {
            var history = new History(new SimulatedStore(seed, MEMORY));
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
        final RandomData data;
        final List<Chunk> attempted = new ArrayList<>();
        Chunk recovered = Chunk.EMPTY;
        int acknowledged;
        int changesLeft;
        boolean dead;

        History(SimulatedStore node) {
            this.node = node;
            data = new RandomData(node.random, 30, 8, 60);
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
                    case 0 -> work.add(node.store.flush(Set.of(TABLE)));
                    case 1 -> work.add(node.store.compact(Set.of(OTHER)));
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
            recovered = node.readAll(TABLE);
            assertThat(recovered).as("seed %d", node.seed).isIn(allowed).isEqualTo(node.readAll(OTHER));
            attempted.clear();
            acknowledged = 0;
        }

        private CompletableFuture<Void> write() {
            Chunk write = data.write();
            attempted.add(write);
            int count = attempted.size();
            return node.start(new Mutation(List.of(new Update(TABLE, write), new Update(OTHER, write))))
                    .thenRun(() -> acknowledged = Math.max(acknowledged, count));
        }
    }
}
