package dev.ringfort.storage.store;

import static dev.ringfort.storage.store.SimulatedStore.TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.ChunkWriter;
import dev.ringfort.core.data.Cursor;
import dev.ringfort.core.data.Partition;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.model.RandomData;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.sim.SimulatedDisk;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Parcels from one store to another, and the trimming of files that works the same way. */
class TransferTest {
    /** Enough for files of several sections. */
    private static final long MEMORY = 64 << 20;

    @ParameterizedTest(name = "{0} keys of {1} rows")
    @CsvSource({"3000, 0", "60, 50", "3, 2000"})
    void aReceiverAnswersAsTheSenderDoesForTheTokensThatItWasSent(int keys, int rows) {
        for (int seed = 0; seed < 4; seed++) {
            var sender = new SimulatedStore(
                    seed, MEMORY, Options.numbered(keys + seed).replicated());
            var data = new RandomData(sender.random, keys, rows, 2000);
            fill(sender, data);
            var receiver = new SimulatedStore(
                    seed, MEMORY, Options.numbered(keys + seed).replicated());
            var wanted = new TokenSet(List.of(data.tokens(), data.tokens()));
            Chunk expected = within(sender.readAll(TABLE), wanted);

            transfer(sender, receiver, wanted);
            sender.simulation.await(sender.store.maintenance().retainOnly(TABLE, wanted));

            for (SimulatedStore node : List.of(sender, receiver)) {
                node.crashAndOpen();
                for (int i = 0; i < 20; i++) {
                    node.check(data.query(TABLE), expected);
                }
                assertThat(node.simulation.await(node.store.maintenance().verify(Set.of(TABLE))))
                        .isEmpty();
                node.compact();
                assertThat(node.readAll(TABLE)).as("seed %d", seed).isEqualTo(expected);
                node.close();
            }
        }
    }

    @Test
    void parcelsBecomeTheSendersRunsAgainAndTakeTheirShareOfItsSpace() {
        var sender = new SimulatedStore(1, 8 << 20);
        IntStream.range(0, 60).forEach(i -> sender.write(TABLE, sender.noisyRows(100 * i, 100 * i + 100, 1, 1000)));
        sender.compact();
        var receiver = new SimulatedStore(2, 8 << 20);
        var half = TokenSet.of(TokenRange.ALL.split(2).getFirst());
        long whole = sender.figures().bytes();

        assertThat(transfer(sender, receiver, half)).isGreaterThan(2);
        sender.simulation.await(sender.store.maintenance().retainOnly(TABLE, half.rest()));

        assertThat(receiver.figures().runs()).isOne();
        assertThat(List.of(sender.figures().bytes(), receiver.figures().bytes()))
                .allSatisfy(bytes -> assertThat((double) bytes / whole).isBetween(0.45, 0.62));
    }

    @Test
    void aParcelCountsWholeOrNotAtAllWhereverThePowerIsCut() {
        var sender = new SimulatedStore(1, MEMORY);
        fill(sender, new RandomData(sender.random, 40, 5, 100));
        Chunk whole = sender.readAll(TABLE);
        boolean cut = true;
        for (int changes = 0; cut; changes++) {
            var receiver = new SimulatedStore(changes, MEMORY);
            var copies = new ArrayList<SimulatedDisk>();
            int[] left = {changes};
            receiver.disk.beforeEachChange(_ -> {
                if (left[0]-- == 0) {
                    copies.add(receiver.disk.copy(receiver.random));
                }
            });
            transfer(sender, receiver, TokenSet.ALL);
            cut = !copies.isEmpty();
            receiver.close();

            copies.forEach(disk -> {
                disk.cutPower();
                var revived = new SimulatedStore(1, MEMORY, disk);
                assertThat(revived.readAll(TABLE)).isIn(Chunk.EMPTY, whole);
                revived.close();
            });
        }
    }

    @Test
    void aDeliveryThatIsGivenUpLeavesNoFile() {
        var sender = new SimulatedStore(1, MEMORY);
        fill(sender, new RandomData(sender.random, 40, 5, 100));
        var receiver = new SimulatedStore(2, MEMORY);
        Parcel parcel = sender.simulation.await(sender.store.transfers().pack(TABLE, TokenSet.ALL));
        Delivery delivery = receiver.simulation.await(receiver.store.transfers().expect(TABLE, parcel.list()));
        receiver.simulation.await(delivery.add(sender.simulation.await(parcel.crate(0))));
        assertThat(receiver.files("sstables")).isNotEmpty();

        delivery.close();
        receiver.idle();

        assertThat(receiver.files("sstables")).isEmpty();
        sender.close();
    }

    @Test
    void aDamagedBlockIsFoundByTheSender() {
        var sender = new SimulatedStore(1, MEMORY);
        sender.write(TABLE, sender.noisyRows(0, 100, 1, 1000));
        sender.flush();
        sender.disk.flipBit(sender.files("sstables").getFirst(), 50_000, 3);
        Parcel parcel = sender.simulation.await(sender.store.transfers().pack(TABLE, TokenSet.ALL));

        assertThatThrownBy(() -> sender.simulation.await(parcel.crate(0))).hasMessageContaining("is damaged");

        sender.idle();
        assertThatThrownBy(
                        () -> sender.simulation.await(sender.store.transfers().pack(TABLE, TokenSet.ALL)))
                .isInstanceOf(LostDataException.class);
    }

    private static void fill(SimulatedStore node, RandomData data) {
        for (int run = 0; run < 3; run++) {
            IntStream.range(0, 500)
                    .mapToObj(_ -> node.start(Mutation.of(TABLE, data.write())))
                    .toList()
                    .forEach(node.simulation::await);
            node.flush();
        }
    }

    /** Gives the number of parcels. */
    @CanIgnoreReturnValue
    private static int transfer(SimulatedStore sender, SimulatedStore receiver, TokenSet tokens) {
        int parcels = 0;
        for (TokenSet left = tokens; !left.isEmpty(); parcels++) {
            try (Parcel parcel =
                            sender.simulation.await(sender.store.transfers().pack(TABLE, left));
                    Delivery delivery =
                            receiver.simulation.await(receiver.store.transfers().expect(TABLE, parcel.list()))) {
                for (int crate = 0; crate < parcel.list().totalCrates(); crate++) {
                    receiver.simulation.await(delivery.add(sender.simulation.await(parcel.crate(crate))));
                }
                receiver.simulation.await(delivery.commit());
                left = left.minus(parcel.list().tokens());
            }
        }
        return parcels;
    }

    private static Chunk within(Chunk data, TokenSet tokens) {
        Cursor<Partition> all = data.partitions();
        var kept = new ChunkWriter(256);
        for (Partition partition = all.next(); partition != null; partition = all.next()) {
            if (tokens.contains(partition.key().token())) {
                kept.copy(partition);
            }
        }
        return kept.finish();
    }
}
