package dev.ringfort.cluster.metadatalog;

import static dev.ringfort.cluster.metadatalog.Disaster.BOTH;
import static dev.ringfort.cluster.metadatalog.Disaster.EAST_ONLY;
import static dev.ringfort.cluster.metadatalog.Disaster.WEST_ONLY;
import static dev.ringfort.cluster.metadatalog.Disaster.has;
import static dev.ringfort.cluster.metadatalog.Disaster.ids;
import static dev.ringfort.cluster.metadatalog.Disaster.isRetired;
import static dev.ringfort.cluster.metadatalog.Disaster.metadata;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.CoordinationException;
import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.cluster.metadata.Generation;
import dev.ringfort.cluster.metadata.Lineage;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.cluster.metadata.Move;
import dev.ringfort.cluster.metadata.RecoveryRefusedException;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.TableId;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest {
    @Test
    void isRefusedAndWritesNothingWhileAQuorumAnswers() {
        var disaster = new Disaster(1);
        disaster.eastVoters.getFirst().crash();
        disaster.cluster.settle();

        for (Machine asked : disaster.cluster.running()) {
            assertThatThrownBy(() -> disaster.recoverOn(asked))
                    .isInstanceOf(RecoveryRefusedException.class)
                    .hasMessageContaining("a quorum of the voters of generation 1 answers")
                    .hasMessageContaining(disaster.westVoter.address().getHostAddress());
        }

        assertThat(disaster.cluster.running())
                .allMatch(machine -> metadata(machine).lineage().equals(Lineage.ORIGINAL))
                .noneMatch(machine -> machine.disk().exists(Machine.FOLDER.resolve("claim")));
        disaster.createTableOn(disaster.westVoter, WEST_ONLY);
    }

    @Test
    void isRefusedIfOnlyTheNodeThatIsAskedHasLostTheVoters() {
        var disaster = new Disaster(1);
        Machine asked = disaster.westOthers.getFirst();
        List<InetAddress> east = disaster.east.stream().map(Machine::address).toList();
        disaster.cluster.network().cut((from, to) -> from.equals(asked.address()) && east.contains(to));

        assertThatThrownBy(() -> disaster.recoverOn(asked))
                .isInstanceOf(RecoveryRefusedException.class)
                .hasMessageContaining("other nodes hear from");
        assertThat(metadata(asked).lineage()).isEqualTo(Lineage.ORIGINAL);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void anySurvivorFormsAQuorumThatKeepsTheDataAndOutlivesRestarts(int asked) {
        var disaster = new Disaster(asked);
        var registers = new Registers(disaster.cluster.createTable(BOTH));
        disaster.simulation.await(disaster.westVoter.write(registers.set(1, 10), Consistency.ALL));
        Metadata before = metadata(disaster.westVoter);
        disaster.loseEast();

        Generation generation = disaster.recoverOn(disaster.west.get(asked)).generation();

        assertThat(generation.number()).isEqualTo(2);
        assertThat(generation.base()).isEqualTo(before.epoch());
        assertThat(generation.survivors()).isEqualTo(ids(disaster.west));
        assertThat(generation.lostVoters()).isEqualTo(ids(disaster.eastVoters));
        assertThat(disaster.west.get(asked).cluster().voters()).containsExactlyElementsOf(ids(disaster.west));
        assertThat(metadata(disaster.westVoter).members()).isEqualTo(before.members());
        disaster.assertWorking(disaster.west);
        disaster.west.forEach(Machine::crash);
        disaster.west.forEach(Machine::start);
        disaster.cluster.settle();
        disaster.assertWorking(disaster.west);
        assertThat(Registers.valueOf(disaster.westVoter.readAll(registers.get(1), Consistency.LOCAL_QUORUM)))
                .isEqualTo(10);
        assertThatThrownBy(() -> disaster.recoverOn(disaster.westVoter)).hasMessageContaining("generation 2 answers");
    }

    @Test
    void localRequestsGoOnThroughout() {
        var disaster = new Disaster(1);
        var registers = new Registers(disaster.cluster.createTable(BOTH));
        disaster.loseEast();

        CompletableFuture<Recovered> recovery = disaster.westVoter.node().recoverMetadata();
        for (int value = 1; !recovery.isDone(); value++) {
            Machine coordinator = disaster.west.get(value % 3);
            disaster.simulation.await(coordinator.write(registers.set(value % 7, value), Consistency.LOCAL_QUORUM));
            assertThat(Registers.valueOf(coordinator.readAll(registers.get(value % 7), Consistency.LOCAL_QUORUM)))
                    .isEqualTo(value);
        }

        assertThat(recovery).isCompleted();
    }

    @Test
    void takesTheNewestCopyWhereverItIs() {
        var disaster = new Disaster(1);
        Machine behind = disaster.westOthers.getFirst();
        Machine ahead = disaster.westOthers.getLast();
        behind.crash();
        TableId table = disaster.createTableOn(ahead, WEST_ONLY);
        disaster.westVoter.crash();
        disaster.loseEast();
        // Gossip would bring it the newer copy by itself.
        Disaster.failToStoreMetadata(behind, () -> !behind.disk().exists(Machine.FOLDER.resolve("claim")));
        behind.start();
        disaster.cluster.settle();
        assertThat(has(behind, table)).isFalse();

        Recovered recovered = disaster.recoverOn(behind);

        assertThat(recovered.source()).isEqualTo(ahead.node().id());
        assertThat(List.of(behind, ahead)).allMatch(machine -> has(machine, table));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void takesWhatWasCommittedWithOnlyASurvivingVotersLogKnowingOfIt(boolean restarted) {
        var disaster = new Disaster(1);
        Machine voter = disaster.westVoter;
        disaster.eastVoters.getLast().crash();
        disaster.createTableOn(voter, WEST_ONLY);
        var table = new TableId(1);
        Machine proposer = disaster.eastVoters.getFirst();
        // With one voter down, nothing commits without the western one, which cannot store what it commits.
        Disaster.failToStoreMetadata(voter, () -> true);
        disaster.westOthers.forEach(Machine::crash);
        Futures.forget(proposer.createTable(table, WEST_ONLY));
        disaster.simulation.runUntil(() -> has(proposer, table));
        proposer.crash();
        disaster.eastOther.crash();
        if (restarted) {
            voter.crash();
            voter.start();
        }
        disaster.westOthers.forEach(Machine::start);
        disaster.cluster.settle();
        assertThat(disaster.west).noneMatch(machine -> has(machine, table));

        Recovered recovered = disaster.recoverOn(disaster.westOthers.getFirst());
        voter.disk().beforeEachChange(_ -> {});

        assertThat(recovered.source()).isEqualTo(voter.node().id());
        disaster.assertWorking(disaster.west);
        assertThat(disaster.west).allMatch(machine -> has(machine, table));
    }

    @Test
    void aSurvivingVoterGivesUpItsSeatSoThatNoOldQuorumFormsWithIt() {
        var disaster = new Disaster(1);
        disaster.loseEast();
        disaster.recoverOn(disaster.westOthers.getFirst());
        Machine old = disaster.eastVoters.getFirst();
        disaster.west.forEach(Machine::crash);
        old.start();
        disaster.cluster.settle();
        Metadata before = metadata(old);

        CompletableFuture<Boolean> change = old.createTable(new TableId(1), EAST_ONLY);
        disaster.westVoter.start();

        assertThatThrownBy(() -> disaster.simulation.await(change)).isInstanceOf(MetadataUnavailableException.class);
        assertThat(metadata(old)).isEqualTo(before);
        assertThat(isRetired(old)).isTrue();
    }

    @Test
    void membersThatWereDownAdoptTheNewGenerationAndMayVoteInIt() {
        var disaster = new Disaster(1);
        Machine late = disaster.westOthers.getFirst();
        late.crash();
        TableId missed = disaster.createTableOn(disaster.westVoter, WEST_ONLY);
        disaster.loseEast();
        disaster.recoverOn(disaster.westVoter);
        TableId later = disaster.createTableOn(disaster.westVoter, WEST_ONLY);

        late.start();
        disaster.cluster.settle();

        assertThat(has(late, missed) && has(late, later)).isTrue();
        disaster.assertWorking(disaster.west);
        disaster.eastOther.start();
        disaster.cluster.settle();
        disaster.simulation.runUntil(() -> Disaster.votes(disaster.eastOther));
        disaster.assertWorking(disaster.cluster.running());
    }

    @Test
    void aMemberThatWasDownWithANewerCopyRetiresRatherThanDropItsTable() {
        var disaster = new Disaster(1);
        disaster.west.forEach(Machine::crash);
        TableId table = disaster.createTableOn(disaster.eastOther, EAST_ONLY);
        disaster.east.forEach(Machine::crash);
        disaster.west.forEach(Machine::start);
        disaster.recoverOn(disaster.westVoter);

        disaster.eastOther.start();

        assertThat(disaster.simulation.await(disaster.eastOther.node().retired()))
                .contains("has changes which that generation lacks");
        assertThat(has(disaster.eastOther, table)).isTrue();
        disaster.assertWorking(disaster.west);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLostVoterThatReturnsNeverServesAndSaysWhatToDo(boolean knownToHaveVoted) {
        var disaster = new Disaster(1);
        disaster.loseEast();
        if (!knownToHaveVoted) {
            disaster.west.forEach(Machine::crash);
            disaster.westOthers.forEach(Machine::start);
        }
        List<Machine> survivors = disaster.cluster.running();
        Recovered recovered = disaster.recoverOn(survivors.getFirst());
        assertThat(recovered.generation().lostVoters()).hasSize(knownToHaveVoted ? 2 : 0);
        Machine old = disaster.eastVoters.getFirst();

        old.moveTo(disaster.cluster.newAddress());
        old.start();

        assertThatThrownBy(() -> disaster.simulation.await(old.node().ready()))
                .isInstanceOf(StartupException.class)
                .hasMessageContainingAll("voters that were given up for lost", "empty data folder");
        assertThat(survivors).noneMatch(machine -> machine.sees(old));
        disaster.assertWorking(survivors);
        old.crash();
        disaster.cluster.isolate(List.of(old));
        assertThatThrownBy(old::start).isInstanceOf(StartupException.class).hasMessageContaining("is retired");
    }

    /** A short partition leaves links open, so that no new handshake comes between the two sides. */
    @ParameterizedTest
    @ValueSource(ints = {0, 30})
    void anOldQuorumThatWentOnWorkingRetiresAndPassesNothingOn(int secondsApart) {
        var disaster = new Disaster(1);
        var registers = new Registers(disaster.cluster.createTable(BOTH));
        disaster.cluster.isolate(disaster.east);
        disaster.recoverOn(disaster.westVoter);
        // More changes than the new generation has, so that its numbers are ahead.
        List<TableId> eastern = IntStream.range(0, 5)
                .mapToObj(_ -> disaster.createTableOn(disaster.eastOther, EAST_ONLY))
                .toList();
        disaster.simulation.runFor(Duration.ofSeconds(secondsApart));

        disaster.cluster.network().heal();
        disaster.simulation.runUntil(() -> disaster.east.stream().allMatch(Disaster::isRetired));

        for (Machine old : disaster.east) {
            assertThat(metadata(old).lineage()).isEqualTo(Lineage.ORIGINAL);
            assertThatThrownBy(() -> disaster.simulation.await(old.write(registers.set(1, 1), Consistency.ONE)))
                    .isInstanceOf(CoordinationException.class);
            assertThatThrownBy(() -> old.readAll(registers.get(1), Consistency.ONE))
                    .isInstanceOf(CoordinationException.class);
        }
        disaster.assertWorking(disaster.west);
        assertThat(eastern).noneMatch(table -> has(disaster.westVoter, table));
    }

    @Test
    void aSecondRecoveryShutsOutTheVotersOfBothEarlierGenerations() {
        var disaster = new Disaster(1, 4);
        disaster.loseEast();
        disaster.recoverOn(disaster.westVoter);
        disaster.assertWorking(disaster.west);
        List<Machine> lost =
                disaster.west.stream().filter(Disaster::votes).limit(2).toList();
        lost.forEach(Machine::crash);
        List<Machine> survivors = disaster.cluster.running();

        Generation third = disaster.recoverOn(survivors.getFirst()).generation();
        lost.forEach(Machine::start);
        disaster.east.forEach(Machine::start);

        assertThat(third.number()).isEqualTo(3);
        disaster.simulation.runUntil(
                () -> Stream.concat(lost.stream(), disaster.eastVoters.stream()).allMatch(Disaster::isRetired));
        disaster.assertWorking(
                Stream.concat(survivors.stream(), Stream.of(disaster.eastOther)).toList());
    }

    @Test
    void aNodeThatWaitedToJoinDoesSoAndSoDoLaterOnes() {
        var disaster = new Disaster(1);
        var registers = new Registers(disaster.cluster.createTable(WEST_ONLY));
        fill(disaster, registers);
        disaster.loseEast();
        Machine waiting = disaster.cluster.addMachine("west", "rack1");
        waiting.start();
        disaster.simulation.runFor(Duration.ofSeconds(15));
        assertThat(waiting.isReady()).isFalse();

        disaster.recoverOn(waiting);
        disaster.cluster.addMachine("west", "rack1").start();
        disaster.cluster.settle();

        disaster.assertWorking(disaster.cluster.running());
        assertThat(Registers.valuesOf(waiting.readAll(registers.all(), Consistency.ONE)))
                .hasSize(40);
    }

    @ParameterizedTest
    @EnumSource(names = {"FILLING", "SWITCHING"})
    void aSurvivorsJoinGoesOnFromWhereItWas(Move.Phase phase) {
        var disaster = new Disaster(1);
        var registers = new Registers(disaster.cluster.createTable(WEST_ONLY));
        fill(disaster, registers);
        Machine joining = disaster.cluster.addMachine("west", "rack1");
        joining.start();
        disaster.simulation.runUntil(() -> joining.node()
                .cluster()
                .map(cluster -> cluster.metadata().move())
                .filter(move -> move.phase() == phase)
                .isPresent());
        disaster.east.forEach(Machine::crash);
        disaster.simulation.runFor(Duration.ofSeconds(15));
        assertThat(joining.isReady()).isFalse();

        disaster.recoverOn(disaster.westOthers.getFirst());
        disaster.cluster.settle();

        assertThat(Registers.valuesOf(joining.readAll(registers.all(), Consistency.ONE)))
                .hasSize(40);
        disaster.assertWorking(disaster.cluster.running());
    }

    @Test
    void theJoinOfALostNodeIsGivenUp() {
        var disaster = new Disaster(1);
        disaster.cluster.createTable(BOTH);
        Machine joining = disaster.cluster.addMachine("east", "rack1");
        joining.start();
        disaster.simulation.runUntil(() -> metadata(joining.node().cluster().isPresent() ? joining : disaster.westVoter)
                        .move()
                != null);
        joining.crash();
        disaster.simulation.runUntil(() -> metadata(disaster.westVoter).move() != null);
        disaster.loseEast();

        disaster.recoverOn(disaster.westVoter);
        disaster.simulation.runFor(Duration.ofMinutes(5));
        disaster.simulation.runUntil(() -> metadata(disaster.westVoter).move() == null);
        assertThat(metadata(disaster.westVoter).member(joining.node().id()).state())
                .isEqualTo(Member.State.WAITING);
    }

    @Test
    void aSurvivorTakesOverAChangeOfReplicationThatALostNodeDrove() {
        var disaster = new Disaster(1);
        var registers = new Registers(disaster.cluster.createTable(WEST_ONLY));
        fill(disaster, registers);
        Futures.forget(disaster.eastOther.replicate(
                registers.table(), new Replication.ByDatacenter(new TreeMap<>(Map.of("west", 3)))));
        disaster.simulation.runUntil(() -> metadata(disaster.westVoter).move() != null);
        disaster.loseEast();

        disaster.recoverOn(disaster.westVoter);
        disaster.simulation.runUntil(() -> metadata(disaster.westVoter).move() == null);

        assertThat(disaster.west)
                .allSatisfy(machine -> assertThat(Registers.valuesOf(machine.readLocally(registers.all())))
                        .hasSize(40));
    }

    @Test
    void aSurvivorWithAFullDiskHoldsItUpByNameUntilThereIsRoom() {
        var disaster = new Disaster(1);
        disaster.loseEast();
        Machine full = disaster.westOthers.getFirst();
        full.disk().setCapacity(0);

        assertThatThrownBy(() -> disaster.recoverOn(disaster.westVoter))
                .isInstanceOf(RecoveryRefusedException.class)
                .hasMessageContaining(full.address().getHostAddress() + " cannot take part");
        full.disk().setCapacity(1L << 40);
        disaster.recoverOn(disaster.westVoter);

        disaster.assertWorking(disaster.west);
    }

    private static void fill(Disaster disaster, Registers registers) {
        for (int register = 0; register < 40; register++) {
            disaster.simulation.await(disaster.westVoter.write(registers.set(register, 1), Consistency.ALL));
        }
    }
}
