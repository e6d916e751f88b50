package dev.ringfort.server.protocol.frame;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FramingTest {
    static Stream<Framing> framings() {
        return Stream.of(Version.values())
                .flatMap(version -> Stream.of(new Framing(version, false), new Framing(version, true)));
    }

    @ParameterizedTest
    @MethodSource("framings")
    void messagesAreTheSameWhereverTheReadsCutThem(Framing framing) {
        for (int seed = 0; seed < 20; seed++) {
            var random = new SplittableRandom(seed);
            List<Envelope> sent = IntStream.range(0, 30)
                    .mapToObj(stream -> new Envelope(framing.version(), stream, Opcode.QUERY, 0, body(random)))
                    .toList();

            List<Arrival> arrived = read(framing, wire(framing, sent, random), random, 1 << random.nextInt(2, 18));

            assertThat(contents(arrived).equals(contents(sent)))
                    .as("seed %d", seed)
                    .isTrue();
        }
    }

    @ParameterizedTest
    @MethodSource("framings")
    void noiseNeverThrowsAndNothingFollowsALoss(Framing framing) {
        var random = new SplittableRandom(1);
        List<Envelope> sent =
                Collections.nCopies(5, new Envelope(framing.version(), 1, Opcode.QUERY, 0, Bytes.wrap(new byte[20])));
        Bytes sound = wire(framing, sent, random);
        for (int round = 0; round < 3_000; round++) {
            byte[] damaged = sound.toArray();
            damaged[random.nextInt(damaged.length)] ^= (byte) random.nextInt(1, 256);

            List<Arrival> arrived = read(framing, Bytes.wrap(damaged), random, 64);

            assertThat(arrived.stream()
                            .dropWhile(arrival -> !(arrival instanceof Arrival.Lost))
                            .count())
                    .isBetween(framing.segmented() ? 1L : 0L, 1L);
        }
    }

    @Test
    void aBodyWithinOneReadIsNotCopied() {
        byte[] read = {4, 0, 0, 1, 7, 0, 0, 0, 1, 42};
        var inbound = new Inbound(_ -> true);

        inbound.add(Bytes.wrap(read));

        assertThat(((Envelope) inbound.next()).body().array()).isSameAs(read);
    }

    private static List<List<Object>> contents(List<? extends Arrival> messages) {
        return messages.stream()
                .map(Envelope.class::cast)
                .map(one -> List.<Object>of(one.version(), one.stream(), one.opcode(), one.body()))
                .toList();
    }

    private static Bytes body(SplittableRandom random) {
        byte[] body =
                new byte[random.nextInt(15) == 0 ? random.nextInt(300_000) : random.nextInt(3) * random.nextInt(500)];
        if (random.nextBoolean()) {
            random.nextBytes(body);
        }
        return Bytes.wrap(body);
    }

    /** The messages as a client would send them, those that fit sharing a segment now and then. */
    private static Bytes wire(Framing framing, List<Envelope> messages, SplittableRandom random) {
        var wire = new ByteQueue();
        var batch = new ByteQueue();
        for (Envelope message : messages) {
            Bytes envelope = envelope(framing, message);
            if (random.nextBoolean() || batch.size() + envelope.length() > Segments.LARGEST_PAYLOAD) {
                flush(framing, batch, wire);
            }
            batch.add(envelope);
        }
        flush(framing, batch, wire);
        return wire.take((int) wire.size());
    }

    private static void flush(Framing framing, ByteQueue batch, ByteQueue wire) {
        boolean selfContained = batch.size() <= Segments.LARGEST_PAYLOAD;
        while (batch.size() > 0) {
            Bytes part = batch.take((int) Math.min(batch.size(), Segments.LARGEST_PAYLOAD));
            if (framing.segmented()) {
                new Segments(framing.compressed()).write(part, selfContained, wire);
            } else {
                wire.add(part);
            }
        }
    }

    private static Bytes envelope(Framing framing, Envelope message) {
        Bytes body = framing.compressesBodies()
                ? new Encoder()
                        .i32(message.body().length())
                        .raw(Lz4.compress(message.body()))
                        .toBytes()
                : message.body();
        var out =
                new BodyWriter().u8(framing.version().number()).u8(framing.compressesBodies() ? Header.COMPRESSED : 0);
        return out.u16(message.stream()).u8(message.opcode().code()).bytes(body).take();
    }

    private static List<Arrival> read(Framing framing, Bytes wire, SplittableRandom random, int longestRead) {
        var inbound = new Inbound(_ -> true);
        inbound.start(framing);
        inbound.trust();
        List<Arrival> arrived = new ArrayList<>();
        for (int from = 0; from < wire.length(); ) {
            int to = Math.min(wire.length(), from + random.nextInt(1, longestRead));
            inbound.add(wire.slice(from, to));
            from = to;
            for (Arrival arrival = inbound.next(); arrival != null; arrival = inbound.next()) {
                arrived.add(arrival);
            }
        }
        return arrived;
    }
}
