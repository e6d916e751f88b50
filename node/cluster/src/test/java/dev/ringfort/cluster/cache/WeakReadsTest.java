package dev.ringfort.cluster.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Lag;
import dev.ringfort.cluster.policy.WorkloadGroup;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.type.Numbers;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WeakReadsTest {
    private static final Duration BOUND = Duration.ofSeconds(60);

    private final SimulatedCluster cluster = SimulatedCluster.of(1, "east", "east", "east", "west");
    private Duration work = Duration.ofMillis(50);
    private int answerBytes = 8;
    private int computed;

    @BeforeEach
    void serve() {
        cluster.awaitVoters();
        cluster.machines().forEach(this::serve);
        cluster.simulation().runFor(Duration.ofSeconds(1));
    }

    @AfterEach
    void discard() {
        cluster.discard();
    }

    @Test
    void aDatacenterWorksAnAnswerOutOnceForEachPeriodWhateverTheClocksDo() {
        for (int second = 0; second < 170; second++) {
            cluster.machine(second % 3).stepClock(Duration.ofHours(second % 5 - 2));
            List<CompletableFuture<WeakAnswer>> reads =
                    IntStream.range(0, 6).mapToObj(i -> ask(i % 3, 1)).toList();
            cluster.simulation().runFor(Duration.ofSeconds(1));
            assertThat(reads)
                    .allSatisfy(read -> assertThat(read.resultNow().age()).isLessThan(BOUND));
        }
        assertThat(computed).isEqualTo(3);
    }

    @Test
    void onlyTheShareOfANodeThatComesOrGoesMoves() {
        List<HostId> before = chosen();
        assertThat(new HashSet<>(before)).containsExactlyInAnyOrder(id(0), id(1), id(2));

        cluster.machine(2).kill();
        List<HostId> without = chosen();
        assertThat(without).doesNotContain(id(2));
        assertThat(moved(before, without)).isEqualTo(Collections.frequency(before, id(2)));

        cluster.machine(2).start();
        cluster.addMachine("east", "rack1").start();
        cluster.settle();
        List.of(cluster.machine(2), cluster.machine(4)).forEach(this::serve);
        cluster.simulation().runFor(Duration.ofSeconds(1));
        List<HostId> grown = chosen();
        assertThat(moved(before, grown))
                .isEqualTo(Collections.frequency(grown, id(4)))
                .isBetween(10L, 40L);
    }

    @Test
    void aReadFallsOverFromANodeThatIsSilentButWaitsForOneThatIsAtWork() {
        int key = chosen().indexOf(id(1));
        cluster.simulation().runFor(BOUND);
        computed = 0;
        work = Duration.ofSeconds(8);
        assertThat(cluster.simulation().await(ask(0, key)).node()).isEqualTo(id(1));
        assertThat(computed).isOne();

        cluster.machine(1).cutPower();
        assertThat(cluster.simulation().await(ask(0, key)).node()).isIn(id(0), id(2));
    }

    @Test
    void aReadThatTakesLongerThanItsBoundIsStillWorkedOutOnce() {
        int key = chosen().indexOf(id(1));
        computed = 0;
        work = Duration.ofSeconds(22);
        Machine via = cluster.machine(0);
        cluster.simulation()
                .await(via.onLoop(loop -> via.cluster()
                        .readWeakly(
                                new WeakRead(Bytes.utf8("slow"), Numbers.ofInt(key), Duration.ofSeconds(2)), loop)));
        assertThat(computed).isOne();
    }

    @Test
    void theCacheStaysWithinItsMemoryAndKeepsWhatIsUsed() {
        answerBytes = 100_000;
        for (int key = 1; key < 100; key++) {
            cluster.simulation().await(ask(3, key));
            cluster.simulation().await(ask(3, 0));
        }
        assertThat(computed).isEqualTo(100);
        assertThat(cluster.machine(3).node().cachedResults().bytes()).isBetween(500_000L, 1L << 20);
    }

    @Test
    void aChangeReachesANodeThatOnlyOthersAreInTouchWithBeforeItIsAcknowledged() {
        Machine changer = cluster.machine(0);
        Machine far = cluster.machines().stream()
                .filter(machine ->
                        !changer.cluster().voters().contains(machine.node().id()))
                .findAny()
                .orElseThrow();
        Set<InetAddress> ends = Set.of(changer.address(), far.address());
        cluster.network().cut((from, to) -> ends.contains(from) && ends.contains(to));
        cluster.simulation().runUntil(() -> !changer.sees(far));
        for (int i = 0; i < 10; i++) {
            cluster.simulation().await(addGroup("g" + i));
            assertThat(far.cluster().metadata().workloads().find("g" + i)).isPresent();
        }
    }

    @Test
    void aNodeThatCannotWriteAChangeSaysSoUntilItCan() {
        Machine full = cluster.machine(2);
        full.disk().refuseToReplace(file -> file.endsWith("metadata"));
        cluster.simulation().await(addGroup("g"));
        cluster.simulation().runFor(Duration.ofSeconds(2));
        assertThat(full.cluster().lag()).isEqualTo(Lag.STUCK);

        full.disk().refuseToReplace(_ -> false);
        cluster.simulation().runUntil(() -> full.cluster().lag() == Lag.NONE);
        assertThat(full.cluster().metadata().workloads().find("g")).isPresent();
    }

    private CompletableFuture<Boolean> addGroup(String name) {
        return cluster.machine(0)
                .cluster()
                .change(metadata -> metadata.withWorkloads(metadata.workloads().with(WorkloadGroup.named(name))));
    }

    private void serve(Machine machine) {
        machine.cluster().answerWeakReads((_, _, loop) -> {
            computed++;
            return Futures.after(work, loop).thenApply(_ -> Bytes.wrap(new byte[answerBytes]));
        });
        machine.node().setServing(true);
    }

    private CompletableFuture<WeakAnswer> ask(int machine, int key) {
        Machine via = cluster.machine(machine);
        return via.onLoop(
                loop -> via.cluster().readWeakly(new WeakRead(Numbers.ofInt(key), Numbers.ofInt(key), BOUND), loop));
    }

    private List<HostId> chosen() {
        return IntStream.range(0, 100)
                .mapToObj(key -> cluster.simulation().await(ask(key % 2, key)).node())
                .toList();
    }

    private static long moved(List<HostId> before, List<HostId> after) {
        return IntStream.range(0, before.size())
                .filter(key -> !before.get(key).equals(after.get(key)))
                .count();
    }

    private HostId id(int machine) {
        return cluster.machine(machine).node().id();
    }
}
