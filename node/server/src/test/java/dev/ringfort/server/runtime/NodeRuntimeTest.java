package dev.ringfort.server.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Link;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Network;
import dev.ringfort.core.port.Scheduler;
import io.netty.buffer.Unpooled;
import java.io.DataOutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class NodeRuntimeTest {
    private static final InetAddress FIRST = InetAddress.ofLiteral("127.0.124.1");
    private static final InetAddress SECOND = InetAddress.ofLiteral("127.0.124.2");

    private final NodeRuntime first = new NodeRuntime("first", FIRST, false, 2, null);
    private final NodeRuntime second = new NodeRuntime("second", SECOND, false, 1, null);
    private final Heard heard = new Heard();

    @AfterEach
    void stop() {
        first.close();
        second.close();
    }

    @Test
    void aLoopNoticesWhenAnotherThreadTouchesItsState() {
        Loop own = first.ports().scheduler().requestLoops().getFirst();
        Loop other = first.ports().scheduler().requestLoops().getLast();

        assertThat(CompletableFuture.runAsync(own::requireCurrent, own)).succeedsWithin(Duration.ofMinutes(1));
        assertThat(CompletableFuture.runAsync(own::requireCurrent, other))
                .failsWithin(Duration.ofMinutes(1))
                .withThrowableThat()
                .withCauseInstanceOf(IllegalStateException.class);
    }

    @Test
    void framesSentWhileConnectingArriveWholeAndInOrderThoughTheirArrayIsReusedAndTheLinkClosed() throws Exception {
        first.ports().network().listen(_ -> heard);
        List<Bytes> frames = IntStream.of(0, 1, 70_000, 3_000_000, 5)
                .mapToObj(NodeRuntimeTest::noise)
                .toList();

        onLinkToFirst(new Heard(), link -> {
            for (Bytes frame : frames) {
                byte[] reused = frame.toArray();
                link.send(Bytes.wrap(reused));
                Arrays.fill(reused, (byte) 0);
            }
            link.close();
        });

        assertThat(heard.reason.get(30, TimeUnit.SECONDS)).isEqualTo("closed by the peer");
        assertThat(heard.frames).containsExactlyElementsOf(frames);
    }

    @Test
    void anAcceptedLinkCanSpeakFirst() {
        first.ports().network().listen(link -> {
            link.send(Bytes.utf8("hello"));
            return new Heard();
        });

        onLinkToFirst(heard, _ -> {});

        await().untilAsserted(() -> assertThat(heard.frames).containsExactly(Bytes.utf8("hello")));
    }

    @Test
    void aRefusedConnectionIsReportedOnlyAfterConnectHasReturned() throws Exception {
        var reportedEarly = new CompletableFuture<Boolean>();

        onLinkToFirst(heard, _ -> reportedEarly.complete(heard.reason.isDone()));

        assertThat(heard.reason.get(30, TimeUnit.SECONDS)).contains("refused");
        assertThat(reportedEarly).isCompletedWithValue(false);
    }

    @Test
    void linksLeaveFromTheListenAddressAndCountWhatThePeerHasNotRead() throws Exception {
        try (var peer = new ServerSocket(TcpNetwork.PORT, 1, FIRST)) {
            var made = new CompletableFuture<Link>();
            Bytes frame = noise(32 << 20);
            onLinkToFirst(heard, link -> {
                link.send(frame);
                made.complete(link);
            });
            try (Socket socket = peer.accept()) {
                Link link = made.get(30, TimeUnit.SECONDS);
                assertThat(socket.getInetAddress()).isEqualTo(SECOND);
                assertThat(backlog(link)).isPositive();

                socket.getInputStream().skipNBytes(Integer.BYTES + (long) frame.length());

                await().until(() -> backlog(link) == 0);
            }
        }
    }

    @Test
    void aFrameBeyondTheLimitClosesTheLinkAndSaysWhy() throws Exception {
        first.ports().network().listen(_ -> heard);
        try (var socket = new Socket(FIRST, TcpNetwork.PORT)) {
            new DataOutputStream(socket.getOutputStream()).writeInt(Network.LARGEST_FRAME + 1);

            assertThat(heard.reason.get(30, TimeUnit.SECONDS)).contains("268435457 bytes", "limit");
        }
    }

    @Test
    void announcingAFrameDoesNotAllocateIt() {
        // Together they announce far more than the heap holds.
        List<FrameAssembler> assemblers =
                Stream.generate(FrameAssembler::new).limit(100).toList();

        assertThat(assemblers)
                .allMatch(assembler -> assembler.take(Unpooled.copyInt(Network.LARGEST_FRAME, 1)) == null);
    }

    @Test
    void aPortInUseIsNamedWithItsAddress() {
        first.ports().network().listen(_ -> heard);
        String expected = "Cannot listen for other nodes on 127.0.124.1:7000: Address already in use.";
        try (var twin = new NodeRuntime("twin", FIRST, false, 1, null)) {
            assertThatThrownBy(() -> twin.ports().network().listen(_ -> heard))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessage(expected);
            assertThatThrownBy(() -> twin.sockets().requireFree(TcpNetwork.PORT, "other nodes"))
                    .hasMessage(expected);
        }
    }

    @Test
    void closingEndsEveryThreadAndConnectionAndFreesThePortAtOnce() throws Exception {
        Scheduler scheduler = first.ports().scheduler();
        var ran = new CountDownLatch(3);
        first.ports().network().listen(_ -> {
            ran.countDown();
            return heard;
        });
        scheduler.newWorker("flush").execute(ran::countDown);
        scheduler.io().execute(ran::countDown);
        try (var socket = new Socket(FIRST, TcpNetwork.PORT)) {
            assertThat(ran.await(30, TimeUnit.SECONDS)).isTrue();
            assertThat(threadNames()).contains("first-flush-1", "first-io-1", "first-request-1");

            first.close();

            assertThat(socket.getInputStream().read()).isEqualTo(-1);
            try (var again = new NodeRuntime("again", FIRST, false, 1, null)) {
                again.ports().network().listen(_ -> heard);
            }
        }
        scheduler.controlLoop().execute(() -> {});
        scheduler.controlLoop().schedule(Duration.ZERO, () -> {});
        scheduler.io().execute(() -> {});
        await().untilAsserted(() -> assertThat(threadNames()).noneMatch(name -> name.startsWith("first-")));
    }

    @Test
    void aLoopOutlivesATaskThatThrows() throws Exception {
        Loop loop = first.ports().scheduler().controlLoop();
        var later = new CompletableFuture<String>();

        loop.execute(() -> {
            throw new IllegalStateException("thrown on purpose by a test");
        });
        loop.schedule(Duration.ofMillis(1), () -> later.complete("ran"));

        assertThat(later.get(30, TimeUnit.SECONDS)).isEqualTo("ran");
    }

    private void onLinkToFirst(Link.Listener listener, Consumer<Link> action) {
        Loop loop = second.ports().scheduler().controlLoop();
        loop.execute(() -> action.accept(second.ports().network().connect(loop, FIRST, listener)));
    }

    private static long backlog(Link link) {
        return CompletableFuture.supplyAsync(link::backlog, link.loop()).join();
    }

    private static List<String> threadNames() {
        return Thread.getAllStackTraces().keySet().stream().map(Thread::getName).toList();
    }

    private static Bytes noise(int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(length).nextBytes(bytes);
        return Bytes.wrap(bytes);
    }

    private static final class Heard implements Link.Listener {
        final Queue<Bytes> frames = new LinkedBlockingQueue<>();
        final CompletableFuture<String> reason = new CompletableFuture<>();

        @Override
        public void received(Bytes frame) {
            frames.add(frame);
        }

        @Override
        public void closed(String why) {
            reason.complete(why);
        }
    }
}
