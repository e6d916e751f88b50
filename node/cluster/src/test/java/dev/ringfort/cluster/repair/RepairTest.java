package dev.ringfort.cluster.repair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.replica.Floors;
import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.cluster.replica.WriteRequest;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.sim.Simulation;
import dev.ringfort.storage.store.TableFigures;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RepairTest {
    private static final Bytes PADDING = Bytes.wrap(new byte[200]);

    private final SimulatedCluster cluster = SimulatedCluster.of(1, "dc", "dc", "dc");
    private final Simulation simulation = cluster.simulation();
    private final Registers registers = new Registers(cluster.createTableWithoutGrace(new Replication.Simple(3)));

    @Test
    void replicasConvergeWithNoCommandAndNoRead() {
        IntStream.range(0, 90).forEach(i -> cluster.machine(i % 3).writeLocally(registers.set(i, i + 1)));

        simulation.runFor(Duration.ofSeconds(75));
        for (Machine machine : cluster.machines()) {
            assertThat(valuesOn(machine)).hasSize(90).isEqualTo(valuesOn(cluster.machine(0)));
            assertThat(figures(machine).unrepairedBytes()).isZero();
        }
    }

    @Test
    void aRoundSendsLittleMoreThanDiffersAndCostsWhatWasWrittenSinceTheLast() {
        writeEverywhere(0, 3000);
        cluster.machine(1).writeLocally(registers.set(7, 2, PADDING));
        Outcome first = repair(false);
        assertThat(first.obstacle()).isNull();
        assertThat(first.comparedBytes()).isGreaterThan(600_000);
        assertThat(first.sentBytes()).isBetween(400L, 600L);

        simulation.runFor(Duration.ofSeconds(1));
        writeEverywhere(3000, 3030);
        long readBefore = cluster.machine(0).disk().bytesRead();
        Outcome second = repair(false);
        assertThat(second.comparedBytes()).isBetween(6000L, 12_000L);
        assertThat(second.sentBytes()).isZero();
        assertThat(cluster.machine(0).disk().bytesRead() - readBefore).isLessThan(30_000);

        assertThat(repair(false).comparedBytes()).isZero();
        assertThat(repair(true).comparedBytes()).isGreaterThan(600_000);
    }

    @Test
    void ofAWidePartitionOnlyTheMissingRowIsSent() {
        var random = new Random(1);
        for (int first = 0; first < 3000; first += 100) {
            ChunkWriter rows = new ChunkWriter(64).partition(Registers.key(1), Deletion.NONE, Cells.NONE);
            IntStream.range(first, first + 100).forEach(row -> rows.add(wideRow(2 * row, random)));
            Mutation mutation = Mutation.of(registers.table(), rows.finish());
            cluster.machines().forEach(machine -> machine.writeLocally(mutation));
        }
        cluster.machine(2)
                .writeLocally(Mutation.of(
                        registers.table(),
                        new ChunkWriter(64)
                                .partition(Registers.key(1), Deletion.NONE, Cells.NONE)
                                .add(wideRow(4001, random))
                                .finish()));

        assertThat(repair(false).sentBytes()).isBetween(2000L, 2200L);
        assertThat(cluster.machine(0)
                        .readLocally(registers.all())
                        .equals(cluster.machine(2).readLocally(registers.all())))
                .isTrue();
    }

    @Test
    void aReplicaThatComesBackIsRepairedAtOnceAgainstThoseThatAreUp() {
        cluster.machine(1).crash();
        cluster.machine(2).crash();
        cluster.machine(0).writeLocally(registers.set(1, 5));
        simulation.runFor(Duration.ofSeconds(20));

        cluster.machine(2).start();
        simulation.runFor(Duration.ofSeconds(10));
        assertThat(valuesOn(cluster.machine(2))).containsEntry(1, 5L);
        assertThat(figures(cluster.machine(0)).unrepairedBytes())
                .as("one replica still lacks it")
                .isPositive();
        assertThat(repair(false).obstacle()).isEqualTo("a replica is down");
    }

    @Test
    void aTombstoneOutlivesAnyAbsenceAndIsPurgedAfterIt() {
        writeEverywhere(0, 10);
        Machine absent = cluster.machine(2);
        absent.crash();
        cluster.settle();
        IntStream.range(1, 10)
                .forEach(i -> simulation.await(cluster.machine(0).write(deletion(i), Consistency.QUORUM)));
        cluster.running()
                .forEach(
                        machine -> simulation.await(machine.node().convergence().discardHints()));
        simulation.runFor(Duration.ofMinutes(5));
        cluster.running().forEach(this::compact);
        assertThat(partitionsOn(cluster.machine(0))).isEqualTo(10);

        absent.start();
        simulation.runFor(Duration.ofSeconds(80));
        cluster.machines().forEach(machine -> assertThat(partitionsOn(machine)).isEqualTo(1));
        assertThat(valuesOn(absent)).containsOnlyKeys(0);
    }

    @Test
    void aTombstoneThatOneReplicaTookWithADateBehindTheHorizonReachesTheOthers() {
        writeEverywhere(0, 10);
        simulation.await(cluster.machine(0).write(deletion(9), Consistency.ALL));
        simulation.runFor(Duration.ofMinutes(3));
        long horizon = figures(cluster.machine(0)).purgeHorizon();
        assertThat(horizon).isPositive();

        cluster.machine(2).writeLocally(registers.delete(1, 2, horizon - 1000));
        assertThat(repair(true).obstacle()).isNull();

        cluster.machines().forEach(this::compact);
        cluster.machines().forEach(machine -> assertThat(valuesOn(machine)).containsOnlyKeys(0, 2, 3, 4, 5, 6, 7, 8));
    }

    @Test
    void aNodeWhoseJoinWasGivenUpDoesNotBringBackWhatWasPurgedSince() {
        cluster.awaitVoters();
        cluster.machine(2).crash(); // Holds the join up.
        Machine newcomer = cluster.addMachine("dc", "rack1");
        newcomer.start();
        simulation.runFor(Duration.ofSeconds(10));
        IntStream.range(0, 40)
                .forEach(i -> simulation.await(cluster.machine(0).write(registers.set(i, 1), Consistency.ONE)));
        simulation.runFor(Duration.ofSeconds(1));
        assertThat(valuesOn(newcomer)).isNotEmpty();
        newcomer.kill();
        cluster.machine(2).start();
        simulation.runFor(Duration.ofMinutes(6));
        assertThat(cluster.machine(0).cluster().metadata().move()).isNull();

        IntStream.range(0, 40).forEach(i -> simulation.await(cluster.machine(0).write(deletion(i), Consistency.ALL)));
        simulation.runFor(Duration.ofMinutes(3));
        cluster.running().forEach(machine -> assertThat(partitionsOn(machine)).isZero());

        newcomer.start();
        cluster.settle();
        assertThat(valuesOn(newcomer)).isEmpty();
    }

    @Test
    void aWriteThatWasHeldUpUntilAfterItsRowsTombstoneWasPurgedIsRefused() {
        var late = new WriteRequest(
                new Origin(
                        new Stamp(
                                cluster.machine(0).node().id(),
                                cluster.machine(0).cluster().metadata().epoch()),
                        simulation.clock().seconds()),
                registers.set(1, 1));
        var floors = new Floors(late.origin().routedBy().holder(), simulation.clock());
        for (int tick = 0; tick < 20; tick++) {
            floors.advance(Long.MAX_VALUE);
            simulation.runFor(Floors.TICK);
        }
        assertThat(floors.refusal(late.origin()))
                .as("still within its timeouts")
                .isNull();

        simulation.runFor(Duration.ofMinutes(1));
        floors.advance(Long.MAX_VALUE);
        assertThat(floors.refusal(late.origin())).as("a pause does not count").isNull();
        IntStream.range(0, 30).forEach(_ -> floors.advance(late.origin().madeAt()));
        assertThat(floors.refusal(late.origin())).as("held by a hint").isNull();
        floors.advance(Long.MAX_VALUE);
        assertThat(floors.refusal(late.origin())).hasMessageContaining("too long on its way");
    }

    @Test
    void aHeartbeatThatWasHeldUpDoesNotLetInAWriteThatWasHeldUpWithIt() {
        Machine sender = cluster.machine(0);
        Machine receiver = cluster.machine(2);
        IntStream.range(0, 9).forEach(_ -> simulation.await(sender.write(deletion(2), Consistency.ALL)));
        cluster.network().links().stream()
                .filter(link ->
                        link.from().equals(sender.address()) && link.to().equals(receiver.address()))
                .forEach(link -> link.stall(
                        Duration.ofMillis(link.loop().equals(sender.scheduler().controlLoop()) ? 180_000 : 180_001)));
        simulation.await(sender.write(registers.set(1, 1), Consistency.ONE));
        simulation.await(cluster.machine(1).write(deletion(1), Consistency.QUORUM));

        simulation.runFor(Duration.ofSeconds(175));
        assertThat(partitionsOn(receiver)).as("the tombstone is purged").isZero();
        simulation.runFor(Duration.ofSeconds(10));
        assertThat(valuesOn(receiver)).isEmpty();
    }

    @Test
    void aNodeThatHasJoinedDoesNotSendItsDataBackToTheOthers() {
        writeEverywhere(0, 500);
        var _ = repair(false);
        cluster.addMachine("dc", "rack1").start();
        cluster.settle();

        assertThat(repair(false))
                .extracting(Outcome::sentBytes, Outcome::obstacle)
                .containsExactly(0L, null);
        assertThat(figures(cluster.machine(3)).unrepairedBytes()).isZero();
    }

    @Test
    void aNodeThatTheConductorCannotReachIsRepairedAllTheSame() {
        List<Machine> byId = cluster.machines().stream()
                .sorted(Comparator.comparing(machine -> machine.node().id()))
                .toList();
        Set<InetAddress> apart =
                Set.of(byId.getFirst().address(), byId.getLast().address());
        cluster.network().cut((from, to) -> !from.equals(to) && apart.contains(from) && apart.contains(to));
        byId.get(1).writeLocally(registers.set(1, 5));

        simulation.runFor(Duration.ofMinutes(2));
        assertThat(valuesOn(byId.getLast())).containsEntry(1, 5L);
    }

    @Test
    void aRoundWhoseCallsArriveTwiceDoesNotMarkWhatWasWrittenInBetween() {
        var _ = repair(false); // Opens the links.
        writeEverywhere(0, 500);
        cluster.network().links().stream()
                .filter(link -> link.from().equals(cluster.machine(0).address()))
                .toList()
                .forEach(link -> link.startEcho(Duration.ofSeconds(1)));
        assertThat(repair(false).obstacle()).isNull();
        IntStream.range(500, 520).forEach(i -> cluster.machine(1).writeLocally(registers.set(i, 1)));

        simulation.runFor(Duration.ofSeconds(75));
        cluster.machines().forEach(machine -> assertThat(valuesOn(machine)).hasSize(520));
    }

    @Test
    void aRoundWhoseCallsArriveTwiceDoesNotBringBackWhatWasPurgedInBetween() {
        var _ = repair(false); // Opens the links.
        IntStream.range(0, 90).forEach(i -> cluster.machine(0).writeLocally(registers.set(i, 1)));
        List.copyOf(cluster.network().links()).stream()
                .filter(link -> link.from().equals(cluster.machine(0).address())
                        && !link.loop().equals(cluster.machine(0).scheduler().controlLoop()))
                .forEach(link -> link.startEcho(Duration.ofMinutes(5)));
        assertThat(repair(false).obstacle()).isNull();
        for (int i = 0; i < 90; i++) {
            simulation.await(cluster.machine(1).write(deletion(i), Consistency.ALL));
        }
        simulation.runFor(Duration.ofMinutes(4));
        cluster.machines().forEach(this::compact);
        cluster.machines().forEach(machine -> assertThat(partitionsOn(machine)).isZero());

        simulation.runFor(Duration.ofMinutes(3));

        cluster.machines().forEach(machine -> assertThat(valuesOn(machine)).isEmpty());
    }

    @Test
    void aRoundWhoseCallsArriveLongAfterItHasEndedHoldsUpOthersForLessThanAMinute() {
        var _ = repair(false); // Opens the links.
        writeEverywhere(0, 10);
        cluster.network().links().stream()
                .filter(link -> link.isCalling()
                        && link.from().equals(cluster.machine(0).address()))
                .filter(link ->
                        !link.loop().equals(cluster.machine(0).scheduler().controlLoop()))
                .toList()
                .forEach(link -> link.stall(Duration.ofSeconds(20)));
        assertThat(repair(false).obstacle()).isNotNull();
        simulation.runFor(Duration.ofSeconds(65));

        var later = cluster.machine(1).node().convergence().repair(Set.of(registers.table()), false);
        simulation.runFor(Duration.ofSeconds(2));

        assertThat(later).isDone();
    }

    @Test
    void roundsAskedOfSeveralNodesAtOnceTakeTurns() {
        IntStream.range(0, 30).forEach(i -> cluster.machine(i % 3).writeLocally(registers.set(i, 1)));

        cluster.machines().stream()
                .map(machine -> machine.node().convergence().repair(Set.of(registers.table()), false))
                .toList()
                .forEach(round -> assertThat(simulation.await(round).getFirst().obstacle())
                        .isNull());
        cluster.machines().forEach(machine -> assertThat(valuesOn(machine)).hasSize(30));
    }

    private void writeEverywhere(int first, int end) {
        var mutation = new Mutation(IntStream.range(first, end)
                .mapToObj(i -> registers.set(i, 1, PADDING).updates().getFirst())
                .toList());
        cluster.machines().forEach(machine -> machine.writeLocally(mutation));
    }

    private Mutation deletion(int register) {
        return registers.delete(register, 2, simulation.clock().seconds());
    }

    private static Row wideRow(int number, Random random) {
        byte[] value = new byte[1000];
        random.nextBytes(value);
        return new Row(
                RandomData.row(number),
                new CellWriter(32)
                        .value(Cells.FIRST_USER_COLUMN, Bytes.EMPTY, Bytes.wrap(value), 1, 0, 0)
                        .finish());
    }

    private Outcome repair(boolean full) {
        return simulation
                .await(cluster.machine(0).node().convergence().repair(Set.of(registers.table()), full))
                .getFirst();
    }

    private void compact(Machine machine) {
        simulation.await(machine.node().store().maintenance().compact(Set.of(registers.table())));
    }

    private TableFigures figures(Machine machine) {
        return machine.node().store().figures(registers.table()).orElseThrow();
    }

    private int partitionsOn(Machine machine) {
        return machine.readLocally(registers.all()).partitions().toList().size();
    }

    private SortedMap<Integer, Long> valuesOn(Machine machine) {
        return Registers.valuesOf(machine.readLocally(registers.all()));
    }
}
