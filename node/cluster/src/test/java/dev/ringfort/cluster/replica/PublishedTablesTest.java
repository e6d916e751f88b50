package dev.ringfort.cluster.replica;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.schema.TableId;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class PublishedTablesTest {
    @Test
    void anyNodeReadsTheMergeOfWhatTheReachableNodesPublish() {
        var cluster = SimulatedCluster.of(1, "east", "east", "west");
        var registers = new Registers(new TableId(1));
        for (int i = 0; i < 3; i++) {
            Chunk own = registers.set(i, 10).updates().getFirst().data();
            cluster.machine(i).cluster().publish(registers.table(), query -> query.answerFrom(own));
        }
        Supplier<Set<Integer>> gathered = () -> Registers.valuesOf(cluster.simulation()
                        .await(cluster.machine(0).gather(registers.all()))
                        .data())
                .keySet();

        assertThat(gathered.get()).containsExactly(0, 1, 2);
        cluster.isolate(List.of(cluster.machine(2)));
        assertThat(gathered.get()).containsExactly(0, 1);
    }
}
