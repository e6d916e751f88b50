package dev.ringfort.cluster.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.Enrollment;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.SealedFile;
import dev.ringfort.core.schema.Replication;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeTest {
    @Test
    void theRingComesBackWithEveryAddressPermuted() {
        var cluster = SimulatedCluster.of(1, "east", "east", "east");
        var registers = new Registers(cluster.createTable(new Replication.Simple(2)));
        cluster.simulation().await(cluster.machine(0).write(registers.set(1, 10), Consistency.ALL));
        List<InetAddress> addresses =
                cluster.machines().stream().map(Machine::address).toList();

        cluster.machines().forEach(Machine::crash);
        IntStream.range(0, 3).forEach(i -> cluster.machine(i).moveTo(addresses.get((i + 1) % 3)));
        cluster.machines().forEach(Machine::start);
        cluster.settle();

        assertThat(Registers.valueOf(cluster.machine(2).readAll(registers.get(1), Consistency.ALL)))
                .isEqualTo(10);
    }

    @Test
    void aRestartNeedsNoSeedAndSeesItsPeersBeforeItServes() {
        var cluster = SimulatedCluster.of(1, "east", "east", "east");
        Machine restarted = cluster.machine(2);
        cluster.simulation().runFor(Duration.ofSeconds(1));

        restarted.crash();
        restarted.moveTo(cluster.newAddress());
        restarted.start(List.of());
        cluster.simulation().await(restarted.node().ready());

        assertThat(cluster.machines()).allMatch(restarted::sees);
    }

    @Test
    void aSilentPeerIsDownAfterItsTimeoutAndUpWhenItAnswersAgain() {
        var cluster = SimulatedCluster.of(1, "east", "east");

        cluster.isolate(List.of(cluster.machine(1)));
        cluster.simulation().runFor(Duration.ofSeconds(4));
        assertThat(cluster.machine(0).sees(cluster.machine(1))).isTrue();
        cluster.simulation().runFor(Duration.ofSeconds(2));
        assertThat(cluster.machine(0).sees(cluster.machine(1))).isFalse();

        cluster.network().heal();
        cluster.simulation().runFor(Duration.ofSeconds(1));
        assertThat(cluster.machine(0).sees(cluster.machine(1))).isTrue();
    }

    @Test
    void aNodeWithSeedsNeverFoundsACluster() {
        var cluster = new SimulatedCluster(1);
        Machine machine = cluster.addMachine("east", "rack1");

        machine.start(List.of(cluster.newAddress().getHostAddress()));
        cluster.simulation().runFor(Duration.ofMinutes(1));

        assertThat(machine.node().state()).isEqualTo(Node.State.EMPTY);
    }

    @Test
    void aNodeThatIsItsOwnOnlySeedSaysSo() {
        var cluster = new SimulatedCluster(1);
        Machine machine = cluster.addMachine("east", "rack1");

        machine.start(List.of(machine.address().getHostAddress()));

        assertRefused(cluster, machine, "only seed is this node itself");
    }

    @Test
    void aFolderFromAnotherClusterIsRefusedAndTheClustersStayApart() {
        var cluster = SimulatedCluster.of(1, "east");
        Machine stranger = cluster.addMachine("east", "rack1");
        stranger.start(List.of());
        cluster.simulation().await(stranger.node().ready());
        stranger.crash();

        stranger.start(List.of(cluster.machine(0).address().getHostAddress()));

        assertRefused(cluster, stranger, "is from another cluster");
        assertThat(cluster.machine(0).cluster().peer(stranger.node().id())).isEmpty();
    }

    @Test
    void anEmptyFolderAtAMembersAddressIsRefused() {
        var cluster = SimulatedCluster.of(1, "east", "east", "east");
        cluster.machine(2).crash();
        Machine wiped = cluster.addMachine("east", "rack1");
        wiped.moveTo(cluster.machine(2).address());

        wiped.start();

        assertRefused(
                cluster,
                wiped,
                "is the address of member " + cluster.machine(2).node().id());
        assertThat(cluster.machine(0).cluster().metadata().members()).hasSize(3);
    }

    @Test
    void aNodeCannotChangeItsDatacenter() {
        var cluster = SimulatedCluster.of(1, "east");
        cluster.machine(0).crash();

        assertThatThrownBy(() -> cluster.machine(0).start(settings("west", false)))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining("datacenter 'east', not 'west'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"identity", "metadata"})
    void aFolderThatLacksAFileIsRefusedRatherThanEmptied(String file) {
        var cluster = SimulatedCluster.of(1, "east");
        cluster.createTable(new Replication.Simple(1));
        Machine machine = cluster.machine(0);
        machine.crash();
        machine.disk().delete(Machine.FOLDER.resolve(file));

        assertThatThrownBy(machine::start).isInstanceOf(StartupException.class).hasMessageContaining(file);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOlderCopyOfTheMetadataIsRefusedAndCostsNoTable(boolean fromTheFirstStart) {
        var cluster = SimulatedCluster.of(1, "east");
        Machine machine = cluster.machine(0);
        Path path = Machine.FOLDER.resolve("metadata");
        var file = new SealedFile(machine.disk(), path, "metadata", 1);
        Bytes older = fromTheFirstStart
                ? new Encoder().bool(false).toBytes()
                : file.read(Decoder::rest).orElseThrow();
        var registers = new Registers(cluster.createTable(new Replication.Simple(1)));
        machine.writeLocally(registers.set(1, 10));
        machine.crash();
        Bytes latest = file.read(Decoder::rest).orElseThrow();

        file.write(out -> out.raw(older));
        assertThatThrownBy(machine::start)
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(path + " is older");

        file.write(out -> out.raw(latest));
        machine.start();
        cluster.settle();
        assertThat(Registers.valueOf(machine.readAll(registers.get(1), Consistency.ALL)))
                .isEqualTo(10);
    }

    @Test
    void aMemberWhoseLogWasDeletedIsRefusedRatherThanServedEmpty() {
        var cluster = SimulatedCluster.of(1, "east");
        var registers = new Registers(cluster.createTable(new Replication.Simple(1)));
        Machine machine = cluster.machine(0);
        machine.writeLocally(registers.set(1, 10));
        machine.crash();
        machine.disk().list(Machine.FOLDER.resolve("store/log")).forEach(machine.disk()::delete);

        assertThatThrownBy(machine::start).isInstanceOf(StartupException.class).hasMessageContaining("commit log");
    }

    @Test
    void aDamagedAddressBookIsRebuilt() {
        var cluster = SimulatedCluster.of(1, "east", "east");
        Machine machine = cluster.machine(1);
        machine.crash();
        machine.disk().open(Machine.FOLDER.resolve("addresses")).truncate(20);

        machine.start();
        cluster.settle();

        assertThat(machine.sees(cluster.machine(0))).isTrue();
    }

    @Test
    void anEnrollmentIsFinalAndSurvivesACrash() {
        var cluster = new SimulatedCluster(1);
        Machine machine = cluster.addMachine("east", "rack1");
        var enrollment = new Enrollment(
                ClusterId.random(cluster.simulation().random()), "zone-a", Enrollment.Action.FOUND, null);
        machine.start(settings("east", true));
        cluster.simulation().runFor(Duration.ofMinutes(1));
        assertThat(machine.node().state()).isEqualTo(Node.State.EMPTY);

        machine.node().enroll(enrollment);
        machine.crash();
        machine.start(settings("east", true));
        machine.node().enroll(enrollment);

        Metadata metadata = cluster.simulation().await(machine.node().ready()).metadata();
        assertThat(metadata.cluster()).isEqualTo(enrollment.cluster());
        assertThat(metadata.member(machine.node().id()).location()).isEqualTo(new Location("east", "zone-a"));
        assertThatThrownBy(() -> machine.node()
                        .enroll(new Enrollment(enrollment.cluster(), "zone-a", Enrollment.Action.JOIN, null)))
                .isInstanceOf(StartupException.class);
    }

    private static NodeSettings settings(String datacenter, boolean awaitEnrollment) {
        return new NodeSettings(
                Machine.FOLDER, "simulated", datacenter, null, List.of(), awaitEnrollment, null, 0, 1 << 20);
    }

    private static void assertRefused(SimulatedCluster cluster, Machine machine, String cause) {
        assertThatThrownBy(() -> cluster.simulation().await(machine.node().ready()))
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(cause);
    }
}
