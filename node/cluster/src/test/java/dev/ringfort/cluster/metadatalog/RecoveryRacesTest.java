package dev.ringfort.cluster.metadatalog;

import static dev.ringfort.cluster.metadatalog.Disaster.BOTH;
import static dev.ringfort.cluster.metadatalog.Disaster.WEST_ONLY;
import static dev.ringfort.cluster.metadatalog.Disaster.has;
import static dev.ringfort.cluster.metadatalog.Disaster.isRetired;
import static dev.ringfort.cluster.metadatalog.Disaster.metadata;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.metadata.Generation;
import dev.ringfort.cluster.metadata.RecoveryRefusedException;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.TableId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryRacesTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 4, 8, 16})
    void ofRecoveriesRunAtOnceOneFormsTheQuorumAndTheOthersFindIt(int millisApart) {
        var disaster = new Disaster(millisApart);
        disaster.loseEast();
        List<CompletableFuture<Recovered>> runs = new ArrayList<>();
        for (Machine machine : disaster.west) {
            // A change that is waiting makes any generation that forms differ at once from every other.
            Futures.forget(machine.createTable(new TableId(runs.size()), WEST_ONLY));
            runs.add(machine.node().recoverMetadata());
            disaster.simulation.runFor(Duration.ofMillis(millisApart));
        }

        disaster.simulation.runUntil(() -> runs.stream().allMatch(CompletableFuture::isDone));

        assertThat(runs.stream()
                        .filter(CompletableFuture::isCompletedExceptionally)
                        .map(CompletableFuture::exceptionNow))
                .hasSize(2)
                .allSatisfy(refusal -> assertThat(refusal)
                        .isInstanceOf(RecoveryRefusedException.class)
                        .hasMessageContaining("nothing to recover"));
        disaster.assertWorking(disaster.west);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void ofGenerationsFormedOnBothSidesOfAPartitionTheSmallerGivesWay(boolean changed) {
        var disaster = new Disaster(1);
        disaster.loseEast();
        Machine alone = disaster.westOthers.getFirst();
        List<Machine> rest = List.of(disaster.westVoter, disaster.westOthers.getLast());
        disaster.cluster.isolate(List.of(alone));
        Generation smaller = disaster.recoverOn(alone).generation();
        Generation larger = disaster.recoverOn(rest.getFirst()).generation();
        assertThat(smaller.firstEpoch()).isEqualTo(larger.firstEpoch());

        if (changed) {
            TableId own = disaster.createTableOn(alone, WEST_ONLY);
            disaster.createTableOn(rest.getFirst(), WEST_ONLY);
            assertThat(metadata(alone).epoch())
                    .isEqualTo(metadata(rest.getFirst()).epoch());
            disaster.cluster.network().heal();
            assertThat(disaster.simulation.await(alone.node().retired())).contains("has changes");
            disaster.assertWorking(rest);
            assertThat(rest).noneMatch(machine -> has(machine, own) || machine.sees(alone));
        } else {
            disaster.cluster.network().heal();
            disaster.assertWorking(disaster.west);
        }
        assertThat(metadata(rest.getFirst()).lineage().recoveries()).containsExactly(larger);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void ofEqualSidesThatBothMadeChangesExactlyOneRetires(int seed) {
        var disaster = new Disaster(seed, 4);
        disaster.loseEast();
        List<List<Machine>> sides = List.of(disaster.west.subList(0, 2), disaster.west.subList(2, 4));
        disaster.cluster.isolate(sides.getFirst());
        for (List<Machine> side : sides) {
            disaster.recoverOn(side.getFirst());
            disaster.createTableOn(side.getLast(), WEST_ONLY);
        }

        disaster.cluster.network().heal();
        disaster.simulation.runUntil(
                () -> sides.stream().anyMatch(side -> side.stream().allMatch(Disaster::isRetired)));

        disaster.assertWorking(sides.get(isRetired(sides.getFirst().getFirst()) ? 1 : 0));
    }

    enum Crash {
        /** The node that was asked; it restarts and is asked again. */
        ASKED,
        /** The same, but another is asked before it restarts. */
        ASKED_AND_STAYS_DOWN,
        /** The surviving voter, while another node is asked. */
        VOTER
    }

    /** The power is cut in the course of each change to the disk in turn, up to the recruiting of voters. */
    @ParameterizedTest
    @EnumSource(Crash.class)
    void afterACrashAtAnyStepRunningItAgainWorks(Crash crash) {
        int steps = 0;
        while (crashesAndRecovers(crash, steps)) {
            steps += crash == Crash.ASKED ? 1 : 3;
        }
        assertThat(steps).isGreaterThan(15);
    }

    private static boolean crashesAndRecovers(Crash crash, int step) {
        var disaster = new Disaster(step);
        TableId table = disaster.cluster.createTable(BOTH);
        disaster.loseEast();
        Machine asked = crash == Crash.ASKED ? disaster.westVoter : disaster.westOthers.getFirst();
        Machine victim = crash == Crash.VOTER ? disaster.westVoter : asked;
        var changes = new AtomicInteger();
        victim.disk().beforeEachChange(_ -> {
            if (changes.incrementAndGet() > step) {
                throw new UncheckedIOException(new IOException("the power is going"));
            }
        });
        CompletableFuture<Recovered> first = asked.node().recoverMetadata();
        disaster.simulation.runUntil(
                () -> changes.get() > step || asked.cluster().voters().size() == 2 || first.isDone());
        if (changes.get() <= step) {
            return false;
        }
        victim.crash();
        victim.disk().beforeEachChange(_ -> {});

        if (crash == Crash.ASKED_AND_STAYS_DOWN) {
            disaster.cluster.settle();
            recoverUnlessDone(disaster, disaster.westVoter);
            victim.start();
            disaster.simulation.runUntil(() -> victim.node().ready().isDone());
            if (isRetired(victim)) {
                assertThat(metadata(disaster.westVoter).lineage().recoveries())
                        .as("it is shut out only as the lost voter of a generation that the others had adopted")
                        .hasSize(2);
            }
        } else {
            victim.start();
            disaster.cluster.settle();
            recoverUnlessDone(disaster, asked);
        }
        List<Machine> left = disaster.west.stream()
                .filter(machine ->
                        crash != Crash.ASKED_AND_STAYS_DOWN || !machine.equals(victim) || !isRetired(machine))
                .toList();
        disaster.assertWorking(left);
        assertThat(left).allMatch(machine -> has(machine, table));
        return true;
    }

    private static void recoverUnlessDone(Disaster disaster, Machine asked) {
        try {
            disaster.recoverOn(asked);
        } catch (RecoveryRefusedException refusal) {
            assertThat(refusal).hasMessageContaining("nothing to recover");
        }
    }
}
