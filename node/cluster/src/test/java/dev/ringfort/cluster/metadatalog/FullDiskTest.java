package dev.ringfort.cluster.metadatalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.TableId;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FullDiskTest {
    private static final Replication ONE = new Replication.Simple(1);
    private static final long ROOM = 1L << 40;

    /** The room that is left decides whether the Raft log or the metadata file is the first not to fit. */
    @ParameterizedTest
    @ValueSource(ints = {0, 600, 1200, 2400, 4800})
    void aVoterComesBackToWorkOnceThereIsRoom(int bytesLeft) {
        var cluster = SimulatedCluster.of(bytesLeft, "east", "east", "east");
        cluster.awaitVoters();
        for (Machine full : cluster.machines()) {
            List<Machine> others = cluster.machines().stream()
                    .filter(each -> !each.equals(full))
                    .toList();
            full.disk().setCapacity(full.disk().usedBytes() + bytesLeft);
            for (int i = 0; i < 4; i++) {
                Futures.forget(others.getFirst()
                        .createTable(new TableId(cluster.simulation().random().nextLong()), ONE));
                cluster.simulation().runFor(Duration.ofSeconds(11));
            }
            assertThat(Disaster.metadata(full).epoch())
                    .isLessThan(Disaster.metadata(others.getFirst()).epoch());

            full.disk().setCapacity(ROOM);
            cluster.simulation().runFor(Duration.ofSeconds(15));
            assertThat(Disaster.metadata(full)).isEqualTo(Disaster.metadata(others.getFirst()));

            // Now no change can be made without its vote.
            others.getLast().crash();
            cluster.simulation()
                    .await(full.createTable(
                            new TableId(cluster.simulation().random().nextLong()), ONE));
            others.getLast().start();
            cluster.settle();
        }
    }

    @Test
    void aSoleVoterAdoptsWhatItCommittedButHadNoRoomToStore() {
        int committedUnstored = 0;
        for (int bytesLeft = 0; bytesLeft < 3000; bytesLeft += 200) {
            var cluster = SimulatedCluster.of(1, "east");
            Machine only = cluster.machine(0);
            var table = new TableId(1);
            only.disk().setCapacity(only.disk().usedBytes() + bytesLeft);
            Futures.forget(only.createTable(table, ONE));
            cluster.simulation().runFor(Duration.ofSeconds(30));
            boolean stored = Disaster.has(only, table);

            only.disk().setCapacity(ROOM);
            cluster.simulation().runFor(Duration.ofSeconds(15));
            boolean storedUnaided = Disaster.has(only, table);
            cluster.createTable(ONE);

            assertThat(Disaster.has(only, table)).isEqualTo(storedUnaided);
            committedUnstored += storedUnaided && !stored ? 1 : 0;
        }
        assertThat(committedUnstored).isPositive();
    }
}
