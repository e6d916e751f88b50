package dev.ringfort.cluster.coordination;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.paxos.Ballots;
import dev.ringfort.cluster.sim.Appends;
import dev.ringfort.cluster.sim.Counter;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.cluster.transaction.Claim;
import dev.ringfort.cluster.transaction.Errand;
import dev.ringfort.cluster.transaction.Journal;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.Part;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionsTest {
    private static final Consistency QUORUM = Consistency.QUORUM;
    private static final PartitionKey KEY = Registers.key(1);

    private final SimulatedCluster cluster = SimulatedCluster.of(1, "east", "east", "east");
    private final TableId table = cluster.createTableWithoutGrace(new Replication.Simple(3));
    private final Counter counter = new Counter(table, KEY);

    @AfterEach
    void discard() {
        cluster.discard();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aCrowdOnOnePartitionIsServedWithoutAFailure(int coordinators) {
        cluster.machine(0).stepClock(Duration.ofHours(1));
        List<CompletableFuture<Bytes>> appends = IntStream.rangeClosed(1, 90)
                .mapToObj(number -> append(number % coordinators, number, null, QUORUM))
                .toList();

        cluster.simulation().await(Futures.all(appends));

        assertThat(read(1))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.rangeClosed(1, 90).boxed().toList());
    }

    @Test
    void aCoordinatorThatStoodStillAndIsOutbidAnswersAtOnce() {
        cluster.network().delay((_, _) -> Duration.ofMillis(100).toNanos());
        CompletableFuture<Bytes> overtaken = append(0, 1, null, QUORUM);
        cluster.simulation().runFor(Duration.ofMillis(50));
        cluster.machine(0).scheduler().pause();
        cluster.simulation().runFor(Duration.ofSeconds(1));
        cluster.simulation().await(append(1, 2, null, QUORUM));
        cluster.simulation().runFor(Duration.ofMinutes(5));

        cluster.machine(0).scheduler().resume();
        cluster.simulation().runFor(Duration.ofSeconds(6));

        assertThat(overtaken).isDone();
    }

    @Test
    void itIsDecidedInTwoRoundTripsAndAtAQuorumInThree() {
        long oneWay = Duration.ofMillis(100).toNanos();
        var _ = read(0);
        cluster.network().delay((_, _) -> oneWay);
        for (Consistency level : List.of(Consistency.ANY, Consistency.ONE, QUORUM)) {
            cluster.simulation().runFor(Duration.ofSeconds(2));
            long began = cluster.simulation().nanos();
            cluster.simulation().await(append(0, 1, null, level));

            assertThat((cluster.simulation().nanos() - began) / (2 * oneWay))
                    .as("%s", level)
                    .isEqualTo(level == QUORUM ? 3 : 2);
        }
    }

    @Test
    void whatACoordinatorLeavesChosenIsAppliedWithNoRequest() {
        cluster.network().delay((_, _) -> Duration.ofMillis(100).toNanos());
        var _ = append(0, 7, null, QUORUM);
        cluster.simulation().runUntil(() -> isOpenOn(cluster.machine(1)));
        cluster.machines().forEach(Machine::cutPower);
        cluster.machine(1).start();
        cluster.machine(2).start();
        cluster.settle();
        assertThat(cluster.machine(2).readLocally(counter.query()).isEmpty()).isTrue();

        cluster.simulation().runFor(Duration.ofSeconds(15));

        assertThat(cluster.machine(2).readLocally(counter.query()).isEmpty()).isFalse();
        assertThat(isOpenOn(cluster.machine(1))).isFalse();
    }

    @Test
    void theJournalEmptiesAndAClockThatIsSetBackThenLosesNoWrite() {
        cluster.simulation().await(append(0, 1, claim("first"), QUORUM));
        for (int round = 0; round < 3; round++) {
            cluster.simulation().runFor(Duration.ofMinutes(2));
            cluster.machines()
                    .forEach(machine -> cluster.simulation()
                            .await(machine.node().store().maintenance().compact(Set.of(journal()))));
        }
        assertThat(cluster.machines())
                .allSatisfy(machine -> assertThat(machine.node()
                                .store()
                                .figures(journal())
                                .orElseThrow()
                                .sstables())
                        .isZero());

        cluster.machine(1).stepClock(Duration.ofHours(-5));
        cluster.simulation().runFor(Duration.ofSeconds(2));
        cluster.simulation().await(append(1, 2, null, QUORUM));

        assertThat(read(2)).containsExactly(1, 2);
    }

    @Test
    void aKeyHoldsOnAnyCoordinatorForItsWindowAndForOneRequest() {
        Bytes first = cluster.simulation().await(append(0, 1, claim("first"), QUORUM));
        cluster.simulation().await(append(0, 2, null, QUORUM));
        cluster.machine(0).crash();
        cluster.settle();

        assertThat(cluster.simulation().await(append(1, 1, claim("first"), QUORUM)))
                .isEqualTo(first);
        assertThatThrownBy(() -> cluster.simulation().await(append(2, 3, claim("other"), QUORUM)))
                .isInstanceOf(Claim.TakenException.class);
        assertThat(read(1)).containsExactly(1, 2);

        cluster.simulation().runFor(Duration.ofSeconds(62));
        cluster.simulation().await(append(2, 3, claim("other"), QUORUM));
        assertThat(read(1)).containsExactly(1, 2, 3);
    }

    @Test
    void withoutAQuorumOnlyAnErrandGoesAheadAndItsRetryReachesTheLevel() {
        cluster.machine(1).crash();
        cluster.machine(2).crash();
        cluster.settle();
        assertThatThrownBy(() -> cluster.simulation().await(append(0, 1, claim("first"), Consistency.ONE)))
                .isInstanceOf(CoordinationException.Unavailable.class);
        cluster.simulation().await(increment(0, claim("first"), Consistency.ONE));
        cluster.simulation().await(increment(0, claim("first"), Consistency.ONE));
        cluster.simulation().await(cluster.machine(0).node().convergence().discardHints());
        cluster.machine(1).start();
        cluster.machine(2).start();
        cluster.settle();

        cluster.simulation().await(increment(1, claim("first"), Consistency.ALL));

        assertThat(cluster.machines())
                .allSatisfy(machine -> assertThat(Counter.totalOf(machine.readLocally(counter.query())))
                        .isEqualTo(1));
    }

    @Test
    void aDeletedCounterStartsAtZeroThoughItsLeaderMissedTheDelete() {
        cluster.simulation().await(increment(0, null, Consistency.ALL));
        Mutation delete = new Registers(table)
                .delete(
                        1,
                        cluster.machine(0).clock().micros() + 60_000_000,
                        cluster.machine(0).clock().seconds());
        cluster.machine(1).writeLocally(delete);
        cluster.machine(2).writeLocally(delete);

        cluster.simulation().await(increment(0, null, QUORUM));

        assertThat(Counter.totalOf(cluster.machine(1).readAll(counter.query(), Consistency.ALL)))
                .isEqualTo(1);
    }

    private CompletableFuture<Bytes> append(int via, int number, Claim claim, Consistency level) {
        return cluster.machine(via).transact(new Appends(table, KEY, number), claim, QUORUM, level);
    }

    private CompletableFuture<Void> increment(int via, Claim claim, Consistency level) {
        return cluster.machine(via)
                .lead(new Errand(counter.delta(1, cluster.machine(via).clock().micros()), true, claim, 600), level);
    }

    private List<Integer> read(int via) {
        return Appends.listOf(cluster.simulation().await(append(via, 0, null, QUORUM)));
    }

    private Claim claim(String request) {
        return new Claim(
                Bytes.utf8("key"),
                Bytes.utf8(request),
                60,
                cluster.machine(2).clock().seconds());
    }

    private TableId journal() {
        return cluster.machine(1)
                .cluster()
                .metadata()
                .schema()
                .keyspaces()
                .firstEntry()
                .getValue()
                .journal();
    }

    private boolean isOpenOn(Machine machine) {
        Query ballots = new Query(
                journal(),
                new Scope.Key(KEY),
                List.of(Journal.Kind.BALLOTS.slice()),
                Direction.FORWARD,
                null,
                Integer.MAX_VALUE,
                0);
        Partition found = machine.node()
                .store()
                .read(ballots, Part.WHOLE, machine.scheduler().requestLoops().getFirst())
                .getNow(Page.EMPTY)
                .data()
                .partitions()
                .next();
        return found != null
                && Journal.rowsOf(found).stream()
                        .anyMatch(row -> Ballots.of(row.cells()).accepted().open() != null);
    }
}
