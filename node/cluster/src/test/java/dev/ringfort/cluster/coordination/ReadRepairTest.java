package dev.ringfort.cluster.coordination;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.Pages;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.SimulatedCluster;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Boundary;
import dev.ringfort.core.data.CellWriter;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Deletion;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Row;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadRepairTest {
    @Test
    void aQuorumReadNeverGoesBackOnWhatAnEarlierOneSaw() {
        var cluster = SimulatedCluster.of(1, "east", "east", "east");
        var registers = new Registers(cluster.createTable(new Replication.Simple(3)));
        cluster.machine(0).writeLocally(registers.set(1, 10));

        Chunk first = cluster.machine(0).readAll(registers.get(1), Consistency.QUORUM);
        cluster.machine(0).crash();
        cluster.settle();

        assertThat(Registers.valueOf(first)).isEqualTo(10);
        assertThat(cluster.machine(1).readAll(registers.get(1), Consistency.QUORUM))
                .isEqualTo(first);
    }

    @Test
    void aReplicaThatAnswersButTakesNoRepairIsReplaced() {
        var cluster = SimulatedCluster.of(1, "east", "east", "east");
        var registers = new Registers(cluster.createTable(new Replication.Simple(3)));
        Machine full = cluster.machine(0);
        cluster.machine(1).writeLocally(registers.set(1, 10, Bytes.wrap(new byte[50_000])));
        cluster.machine(2).writeLocally(registers.set(1, 10, Bytes.wrap(new byte[50_000])));
        full.disk().setCapacity(full.disk().usedBytes());
        cluster.settle();

        assertThat(Registers.valueOf(full.readAll(registers.get(1), Consistency.QUORUM)))
                .isEqualTo(10);
        assertThat(full.readLocally(registers.get(1)).isEmpty()).isTrue();
    }

    @Test
    void replicasThatAgreeSendOnlyADigest() {
        var cluster = SimulatedCluster.of(1, "east", "east");
        var registers = new Registers(cluster.createTable(new Replication.Simple(2)));
        Machine coordinator = cluster.machine(0);
        cluster.simulation()
                .await(coordinator.write(registers.set(1, 10, Bytes.wrap(new byte[100_000])), Consistency.ALL));
        cluster.simulation().await(coordinator.node().store().maintenance().flush(Set.of(registers.table())));
        long before = cluster.network().bytesSent(cluster.machine(1).address(), coordinator.address());

        assertThat(Registers.valueOf(coordinator.readAll(registers.get(1), Consistency.ALL)))
                .isEqualTo(10);

        assertThat(cluster.network().bytesSent(cluster.machine(1).address(), coordinator.address()) - before)
                .isLessThan(5000);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void pagesOverReplicasThatDifferAddUpToTheMergeAndRepairThem(long seed) {
        var cluster = SimulatedCluster.of(seed, "east", "east", "east");
        RandomGenerator random = cluster.simulation().random();
        TableId table = cluster.createTable(new Replication.Simple(3));
        List<Chunk> history = new ArrayList<>();
        for (int round = 0; round < 40; round++) {
            for (int i = 0; i < 12; i++) {
                history.add(randomWrite(random, history.size()));
                cluster.machine(random.nextInt(3)).writeLocally(Mutation.of(table, history.getLast()));
            }
            Chunk whole = Chunk.of(
                    Merge.partitions(history.stream().map(Chunk::partitions).toList(), Direction.FORWARD));
            Query query = randomQuery(random, table);
            Chunk expected = Pages.readAll(query, page -> page.answerFrom(whole));

            assertThat(cluster.machine(random.nextInt(3)).readAll(query, Consistency.ALL))
                    .isEqualTo(expected);
            assertThat(cluster.machines())
                    .allSatisfy(
                            machine -> assertThat(machine.readLocally(query)).isEqualTo(expected));
        }
    }

    private static Query randomQuery(RandomGenerator random, TableId table) {
        boolean scan = random.nextInt(3) == 0;
        return new Query(
                table,
                scan ? new Scope.Range(TokenRange.ALL) : new Scope.Key(Registers.key(random.nextInt(3))),
                List.of(random.nextBoolean() ? Slice.ALL : randomSlice(random, 20)),
                scan || random.nextBoolean() ? Direction.FORWARD : Direction.REVERSE,
                null,
                random.nextInt(1, 5),
                0);
    }

    private static Chunk randomWrite(RandomGenerator random, int age) {
        long timestamp = age + random.nextLong(30);
        Cells cells = new CellWriter(16)
                .value(Cells.FIRST_USER_COLUMN + random.nextInt(2), Bytes.EMPTY, Bytes.utf8("v" + age), timestamp, 0, 0)
                .finish();
        int kind = random.nextInt(40);
        ChunkWriter out = new ChunkWriter(64)
                .partition(
                        Registers.key(random.nextInt(3)),
                        kind == 0 ? new Deletion(timestamp - 20, 1) : Deletion.NONE,
                        kind == 1 ? cells : Cells.NONE);
        if (kind < 8) {
            Slice slice = randomSlice(random, 6);
            out.add(new Boundary(slice.start(), new Deletion(timestamp, 1)))
                    .add(new Boundary(slice.end(), Deletion.NONE));
        } else {
            out.add(new Row(
                    row(random.nextInt(30)),
                    kind < 12
                            ? new CellWriter(16)
                                    .erasure(Cells.ROW, timestamp, 1)
                                    .finish()
                            : cells));
        }
        return out.finish();
    }

    private static Slice randomSlice(RandomGenerator random, int longest) {
        int first = random.nextInt(30);
        return new Slice(
                row(first).before(), row(first + random.nextInt(longest)).after());
    }

    private static Clustering row(int number) {
        return Clustering.close(new Encoder().u8(0x40).u8(number), Clustering.ROW);
    }
}
