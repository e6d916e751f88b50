package dev.ringfort.cluster.consensus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.consensus.Group.Machine;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.port.Futures;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every duration here is simulated time. */
class RegisterTest {
    private static final Bytes NEXT = Bytes.utf8("next");

    @Test
    void aChangeNeedsTheCurrentVersionAndGivesTheCurrentValueEitherWay() {
        Group group = threeVoters(1);
        Register leader = group.leader().register;
        assertThat(group.simulation.await(leader.compareAndSet(0, NEXT))).isEqualTo(Group.FIRST);
        assertThat(group.simulation.await(leader.compareAndSet(1, NEXT))).isEqualTo(new Versioned(2, NEXT));
        assertThat(group.simulation.await(leader.compareAndSet(1, Bytes.EMPTY))).isEqualTo(new Versioned(2, NEXT));
    }

    @Test
    void followersAndIdleNodesRefuseChanges() {
        Group group = threeVoters(1);
        Machine idle = group.add("east/a");
        group.runSeconds(5);
        assertThat(idle.register.leader()).isEmpty();
        assertThat(idle.register.voters()).isEmpty();
        for (Machine machine : List.of(idle, group.followers().getFirst())) {
            var change = machine.propose();
            group.runSeconds(0.01);
            assertThat(Futures.cause(change.exceptionNow())).isInstanceOf(NotLeaderException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16})
    void foundingCanBeRepeatedAfterAPowerCutAtAnyWrite(int writes) {
        var group = new Group(writes);
        Machine founder = group.add("east/a");
        founder.cutPowerAfter(writes);
        founder.register.found(Group.FIRST);
        group.runSeconds(0.1);
        founder.cutPower();
        founder.start();
        founder.register.found(Group.FIRST);
        group.runSeconds(0.02);
        assertThat(founder.leads()).isTrue();
        assertThat(founder.latest).isEqualTo(Group.FIRST);
        assertThat(group.change().version()).isEqualTo(2);
    }

    @Test
    void aSoleVoterLeadsAtOnceAfterARestartAndDoesNotFoundAgain() {
        Group group = threeVoters(1);
        Machine last = group.leader();
        group.followers().forEach(follower -> follower.member = false);
        group.runSeconds(5);
        Versioned value = group.change();
        last.cutPower();
        last.start();
        last.register.found(Group.FIRST);
        group.runSeconds(0.02);
        assertThat(last.leads()).isTrue();
        assertThat(last.latest).isEqualTo(value);
    }

    @Test
    void aCommitWaitsForNoTimerAndAnIdleGroupOnlySendsHeartbeats() {
        Group group = threeVoters(1);
        for (int change = 0; change < 200; change++) {
            long before = group.simulation.nanos();
            group.change();
            assertThat(Duration.ofNanos(group.simulation.nanos() - before)).isLessThan(Duration.ofMillis(50));
        }
        group.runSeconds(1);
        long before = group.messagesSent;
        group.runSeconds(100);
        assertThat(group.messagesSent - before).isBetween(396L, 404L);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
    void aLeaderSurvivesAPauseButIsSoonSucceededWhenItDies(int tenths) {
        Group group = threeVoters(tenths);
        Machine first = group.leader();
        group.runSeconds(tenths / 10.0);
        first.pause(Duration.ofMillis(2500));
        group.runSeconds(10);
        assertThat(group.leader()).isSameAs(first);

        Versioned value = group.change();
        first.cutPower();
        group.runSeconds(7);
        assertThat(group.anyLeader().orElseThrow().latest).isEqualTo(value);
    }

    @Test
    void aChangeWithoutAQuorumFailsRatherThanHangs() {
        Group group = threeVoters(1);
        Machine leader = group.leader();
        leader.side = 1;
        var changes = Stream.generate(leader::propose).limit(100).toList();
        group.runSeconds(9);
        assertThat(changes).allMatch(change -> Futures.cause(change.exceptionNow()) instanceof NotLeaderException);
    }

    @Test
    void aLeaderThatIsCutOffWithOnlyItsLearnerStepsDown() {
        Group group = threeVoters(1);
        Machine leader = group.leader();
        Machine learner = group.add("west/a");
        group.simulation.runUntil(() -> learner.register.leader().isPresent());
        leader.side = 1;
        learner.side = 1;
        group.runSeconds(6);
        assertThat(leader.leads()).isFalse();
    }

    @Test
    void closingFailsWaitingAndLaterChangesAndEndsAllActivity() {
        Group group = Group.of(1, "east/a", "east/a");
        Machine leader = group.leader();
        group.followers().forEach(Machine::kill);
        var waiting = leader.propose();
        group.simulation.await(leader.register.close());
        long sent = group.messagesSent;
        assertThat(waiting).isCompletedExceptionally();
        assertThat(leader.propose()).isCompletedExceptionally();
        group.runSeconds(10);
        assertThat(group.messagesSent).isEqualTo(sent);
        assertThat(leader.register.leader()).isEmpty();
    }

    @Test
    void largeValuesAndManyChangesLeaveFewFilesAndReachALateVoter() {
        Group group = Group.of(1, "east/a");
        Machine founder = group.leader();
        for (int change = 0; change < 2000; change++) {
            group.change();
            assertThat(founder.disk.list(Group.FOLDER)).hasSizeLessThan(20);
        }
        byte[] large = new byte[1 << 20];
        group.random.nextBytes(large);
        Versioned value = group.simulation.await(founder.register.compareAndSet(2001, Bytes.wrap(large)));
        Machine late = group.add("east/a");
        group.runSeconds(3);
        assertThat(late.latest).isEqualTo(value);
    }

    @Test
    void aRemovedNodeGoesIdleEvenIfItWasAwayAndCanBeRecruitedAgain() {
        Group group = threeVoters(1);
        Machine founder = group.leader();
        for (int round = 0; round < 4; round++) {
            founder.member = false;
            founder.side = round % 2;
            group.runSeconds(15);
            founder.side = 0;
            group.runSeconds(6);
            assertThat(founder.register.voters()).isEmpty();
            assertThat(founder.disk.list(Group.FOLDER)).hasSize(1);

            founder.register.found(Group.FIRST);
            Versioned value = group.change();
            founder.member = true;
            group.runSeconds(3);
            assertThat(group.voters()).hasSize(3).contains(founder);
            assertThat(founder.latest).isEqualTo(value);
        }
    }

    @Test
    void aLostVoterIsReplacedInItsDatacenterOnly() {
        Group group = Group.of(1, "east/a", "east/b", "east/c", "west/a");
        Machine west = group.machines.getLast();
        west.kill();
        group.runSeconds(120);
        assertThat(group.voters()).hasSize(3).contains(west);
        Machine successor = group.add("west/a");
        group.runSeconds(3);
        assertThat(group.voters()).hasSize(3).contains(successor).doesNotContain(west);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
    void aVoterThatDiesJustBeforeAnotherIsSucceededCostsNoQuorum(int tenths) {
        for (int victim = 0; victim < 2; victim++) {
            Group group = threeVoters(tenths);
            group.runSeconds(tenths / 10.0);
            group.followers().get(victim).kill();
            Machine successor = group.add("west/a");
            group.runSeconds(10);

            assertThat(group.change().version()).isEqualTo(2);
            assertThat(group.voters()).hasSize(3).contains(successor);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void wordsThatArriveAfterAVotersDeathCostNoQuorum(int which) {
        Group group = threeVoters(which);
        Machine victim = group.followers().get(which);
        victim.lag = Duration.ofSeconds(8);
        group.runSeconds(20);
        victim.rumouredToLive = true;
        victim.kill();
        group.add("west/a");
        group.runSeconds(10);

        assertThat(group.change().version()).isEqualTo(2);
    }

    @Test
    void aRecruitThatIsUpButNeverAnswersIsPassedOver() {
        Group group = threeVoters(1);
        group.add("west/a").disk.failAfter(0);
        group.runSeconds(2);
        Machine sound = group.add("west/a");
        group.runSeconds(15);
        assertThat(group.voters()).contains(sound);
    }

    @Test
    void aVoterThatLostItsFolderDoesNotVoteInItsOldSeatAndIsReplaced() {
        Group group = threeVoters(1);
        Machine forgetful = group.followers().getFirst();
        forgetful.kill();
        forgetful.disk.list(Group.FOLDER).forEach(forgetful.disk::delete);
        forgetful.start();
        group.runSeconds(20);
        assertThat(forgetful.register.voters()).isEmpty();
        Versioned value = group.change();
        Machine successor = group.add("east/a");
        group.runSeconds(20);
        assertThat(group.voters()).hasSize(3).doesNotContain(forgetful);
        assertThat(successor.latest).isEqualTo(value);
    }

    @Test
    void aFullDiskStopsChangesOnlyUntilThereIsRoomAgain() {
        Group group = Group.of(1, "east/a");
        Machine only = group.leader();
        only.disk.failAfter(0);
        assertThatThrownBy(group::change).isInstanceOf(NotLeaderException.class);
        group.runSeconds(20);
        only.disk.mend();
        group.runSeconds(6);
        assertThat(group.change().version()).isEqualTo(2);
    }

    @Test
    void aVoterWithTheLaterTermAndOneWithTheLongerLogStillElectALeader() {
        Group group = Group.of(1, "east/a", "east/a");
        Machine longer = group.leader();
        Machine later = group.followers().getFirst();
        later.kill();
        assertThatThrownBy(group::change).isInstanceOf(NotLeaderException.class);
        var folder = new RaftFolder(later.disk, Group.FOLDER, later.id);
        assertThat(folder.restore()).isPresent();
        folder.persistAndFlushTerm(LogCodec.MODELS
                .createRaftTermPersistentStateBuilder()
                .setTerm(9)
                .build());
        later.start();
        group.runSeconds(10);
        assertThat(longer.leads()).isTrue();
    }

    @Test
    void malformedMessagesAreDropped() {
        Group group = threeVoters(1);
        Machine leader = group.leader();
        HostId sender = group.followers().getFirst().id;
        Bytes whole = new Encoder()
                .i64(0)
                .raw(new Envelope.Inquiry(new Seat(sender, 300)).encode())
                .toBytes();
        for (int length = 0; length < whole.length(); length++) {
            leader.register.receive(sender, whole.slice(0, length));
        }
        leader.register.receive(
                sender, new Encoder().i64(0).text("a format from the future").toBytes());
        assertThat(group.change().version()).isEqualTo(2);
    }

    @Test
    void aDamagedOrMissingFileIsNamed() {
        Group group = Group.of(1, "east/a");
        Machine only = group.leader();
        group.change();
        only.kill();
        Path entry = Group.FOLDER.resolve("entry-2");
        Disk.File file = only.disk.open(entry);
        file.write(12, ByteBuffer.wrap(new byte[] {-1}));
        file.write(file.size() / 2 + 12, ByteBuffer.wrap(new byte[] {-1}));
        assertThatThrownBy(only::start).hasMessageContainingAll(entry.toString(), "damaged");
        only.disk.delete(entry);
        assertThatThrownBy(only::start).hasMessageContainingAll(entry.toString(), "missing");
    }

    private static Group threeVoters(long seed) {
        Group group = Group.of(seed, "east/a", "east/a", "east/a");
        assertThat(group.voters()).hasSize(3);
        return group;
    }
}
