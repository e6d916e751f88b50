package dev.ringfort.cluster.metadatalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.TableId;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetadataLogTest {
    private static final Replication THREE = new Replication.Simple(3);

    @Test
    void everyNodeHasAChangeWhenItIsAcknowledged() {
        var cluster = SimulatedCluster.of(1, "east", "east", "east", "east", "east");

        cluster.simulation().await(cluster.machine(4).createTable(new TableId(1), THREE));

        assertThat(cluster.machines())
                .allSatisfy(machine -> assertThat(
                                machine.cluster().metadata().schema().tables())
                        .hasSize(1));
    }

    @Test
    void concurrentChangesFromEveryNodeAllApplyOnce() {
        var cluster = SimulatedCluster.of(1, "east", "east", "east", "east");

        cluster.simulation()
                .await(Futures.all(IntStream.range(0, 40)
                        .mapToObj(i -> cluster.machine(i % 4).createTable(new TableId(i), THREE))
                        .toList()));

        assertThat(cluster.machine(0).cluster().metadata().schema().tables()).hasSize(40);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void changesGoOnWithoutAnyOneVoterWhichCatchesUpLater(int lost) {
        var cluster = SimulatedCluster.of(lost, "east", "east", "east");
        cluster.awaitVoters();
        cluster.machine(lost).crash();

        cluster.createTable(THREE);
        cluster.machine(lost).start();
        cluster.simulation().await(cluster.machine(lost).node().ready());

        assertThat(cluster.machine(lost).cluster().metadata().schema().tables()).hasSize(1);
    }

    @Test
    void losingTheQuorumStopsChangesAndNothingElse() {
        var cluster = SimulatedCluster.of(1, "east", "east", "east");
        cluster.awaitVoters();
        var registers = new Registers(cluster.createTable(THREE));
        cluster.machines().forEach(Machine::crash);
        Machine survivor = cluster.machine(2);
        survivor.start();
        cluster.settle();

        cluster.simulation().await(survivor.write(registers.set(1, 10), Consistency.ONE));

        assertThat(Registers.valueOf(survivor.readAll(registers.get(1), Consistency.ONE)))
                .isEqualTo(10);
        assertThatThrownBy(() -> cluster.createTable(THREE)).isInstanceOf(MetadataUnavailableException.class);
    }

    @Test
    void aChangeThatFindsNothingToDoLooksAgainAtTheNewestVersion() {
        var cluster = SimulatedCluster.of(1, "east", "east", "east", "east");
        cluster.awaitVoters();
        Machine behind = cluster.machine(3);
        cluster.isolate(List.of(behind));
        Futures.forget(cluster.machine(0).createTable(new TableId(1), THREE));
        cluster.simulation()
                .runUntil(
                        () -> !cluster.machine(0).cluster().metadata().schema().equals(Schema.EMPTY));

        CompletableFuture<Boolean> dropAll = behind.cluster().changeSchema(_ -> Schema.EMPTY);
        cluster.simulation().runFor(Duration.ofMillis(10));
        cluster.network().heal();

        assertThat(cluster.simulation().await(dropAll)).isTrue();
        assertThat(cluster.machine(0).cluster().metadata().schema()).isEqualTo(Schema.EMPTY);
    }

    @Test
    void votesSpreadOverDatacenters() {
        var cluster = SimulatedCluster.of(1, "east", "east", "east", "west", "west", "west");
        cluster.awaitVoters();

        Cluster view = cluster.machine(5).cluster();

        assertThat(view.voters().stream()
                        .map(id -> view.metadata().member(id).location().datacenter()))
                .hasSize(3)
                .contains("east", "west");
    }

    @Test
    void aRefusedChangeFailsWithItsCauseAndHoldsUpNoOther() {
        var cluster = SimulatedCluster.of(1, "east");
        var refusal = new IllegalArgumentException("no");

        CompletableFuture<Boolean> refused = cluster.machine(0).cluster().changeSchema(_ -> {
            throw refusal;
        });

        assertThat(cluster.simulation().await(cluster.machine(0).cluster().changeSchema(Metadata::schema)))
                .isFalse();
        assertThatThrownBy(() -> cluster.simulation().await(refused)).isSameAs(refusal);
    }
}
