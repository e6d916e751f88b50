package dev.ringfort.cluster.streaming;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.gossip.MoveProgress;
import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataExchange;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.port.SealedFile;
import dev.ringfort.storage.store.Transfers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A new replica's side of streaming. It copies when the move's driver asks, and after a failure or a restart goes on at
 * the next asking. Only the messenger's loop may touch it.
 */
public final class Receiver {
    /** Says that the old replicas are equal. The answer comes when all is copied, or else soon, with the progress. */
    public static final Verb<Stamp, MoveProgress.Transfer> COPY = new Verb<>(
            Verb.Code.STREAM_COPY,
            Stamp.CODEC,
            new Codec<>(MoveProgress.Transfer::encode, MoveProgress.Transfer::decode),
            Duration.ofSeconds(15));

    private static final Logger LOG = LoggerFactory.getLogger(Receiver.class);
    private static final Duration SOON = Duration.ofMillis(500);

    private final Copying.Means means;
    private Copied stored;
    private @Nullable Copying copying;
    private CompletableFuture<Void> run = Futures.done();
    private boolean hasUntoldFailure;

    /** Waits for the disk. */
    public Receiver(
            HostId self,
            Messenger messenger,
            LocalMetadata local,
            Peers peers,
            Transfers transfers,
            Path path,
            Ports ports) {
        SealedFile file = Copied.file(ports.disk(), path);
        means = new Copying.Means(self, messenger, local, peers, transfers, file, ports);
        try {
            stored = file.read(Copied::decode).orElse(Copied.nothing(Epoch.NONE));
        } catch (MalformedException damaged) {
            LOG.warn("If data was being copied, that starts over: {}", damaged.getMessage());
            stored = Copied.nothing(Epoch.NONE);
        }
    }

    public void answerOn(Switchboard switchboard, MetadataExchange exchange) {
        switchboard.handle(
                COPY,
                (stamp, loop) -> exchange.catchUp(stamp, loop)
                        .thenComposeAsync(_ -> goOn(stamp), means.messenger().loop())
                        .whenCompleteAsync((_, _) -> {}, loop));
    }

    private CompletableFuture<MoveProgress.Transfer> goOn(Stamp driver) {
        Placement placement = means.local().placement();
        Epoch step = placement.metadata().placementEpoch();
        if (driver.epoch().isBefore(step)) {
            return failedFuture(CallException.refused("the move has changed"));
        }
        if (copying == null || !copying.step().equals(step)) {
            copying = new Copying(means, placement, stored.placement().equals(step) ? stored : Copied.nothing(step));
            start(copying);
        } else if (run.isCompletedExceptionally() && !hasUntoldFailure) {
            start(copying);
        }
        Copying asked = copying;
        CompletableFuture<Void> awaited = run;
        return CompletableFuture.anyOf(
                        awaited, Futures.after(SOON, means.messenger().loop()))
                .whenCompleteAsync(
                        (_, failure) -> hasUntoldFailure &= failure == null,
                        means.messenger().loop())
                .thenApply(_ -> asked.progress(awaited.state() == Future.State.SUCCESS));
    }

    private void start(Copying next) {
        hasUntoldFailure = true;
        run = next.run();
    }
}
