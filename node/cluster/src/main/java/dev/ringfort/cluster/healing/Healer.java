package dev.ringfort.cluster.healing;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.ReplicaMap;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.Loss;
import dev.ringfort.storage.store.Maintenance;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks for losses in the store, and refills them range by range. Safe on any thread; it works on its messenger's loop. */
public final class Healer {
    private static final Logger LOG = LoggerFactory.getLogger(Healer.class);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

    /** Serving a range again replaces the manifest, so ranges with little in them are settled together. */
    private static final int PAGES_TO_SETTLE = 64;

    private final HostId self;
    private final Messenger messenger;
    private final LocalMetadata local;
    private final Maintenance store;
    private final Peers peers;
    private final Clock clock;
    private final Consumer<TableId> whenHopeless;
    private String obstacle = "";

    /** Tells {@code whenHopeless}, again and again, of a table with a range that no replica has intact. */
    public Healer(
            HostId self,
            Messenger messenger,
            LocalMetadata local,
            Peers peers,
            Maintenance store,
            Clock clock,
            Consumer<TableId> whenHopeless) {
        this.whenHopeless = whenHopeless;
        this.peers = peers;
        this.clock = clock;
        this.self = self;
        this.messenger = messenger;
        this.local = local;
        this.store = store;
    }

    public void start() {
        messenger.loop().schedule(LOOK_EVERY, this::look);
    }

    /**
     * Heals what can be healed of the tables, and accepts the loss of the rest. Gives that rest, or fails with a
     * {@link NotHealedException} if a replica that might be intact does not answer.
     */
    public CompletableFuture<List<Loss>> scrub(Set<TableId> tables) {
        List<Pass> passes = store.losses().stream()
                .filter(loss -> tables.contains(loss.table()))
                .map(loss -> new Pass(loss, true))
                .toList();
        return Futures.inTurn(messenger.loop(), passes, Pass::run).thenApply(_ -> {
            for (Pass pass : passes) {
                if (pass.failure != null) {
                    throw new NotHealedException(
                            "a replica that may have the data cannot give it now: "
                                    + CallException.describe(pass.failure),
                            false);
                }
            }
            return passes.stream().flatMap(pass -> pass.accepted().stream()).toList();
        });
    }

    private void look() {
        List<Pass> passes = local.find().isEmpty()
                ? List.of()
                : store.losses().stream().map(loss -> new Pass(loss, false)).toList();
        Futures.then(
                Futures.inTurn(messenger.loop(), passes, Pass::run),
                _ -> lookAgain(passes.stream()
                        .flatMap(pass -> Optional.ofNullable(pass.failure).stream())
                        .findFirst()),
                failure -> lookAgain(Optional.of(failure)));
    }

    private void lookAgain(Optional<Throwable> failure) {
        String cause = failure.map(CallException::describe).orElse("");
        if (!cause.isEmpty() && !cause.equals(obstacle)) {
            LOG.warn("Lost data is not refilled yet: {}", cause);
        }
        obstacle = cause;
        start();
    }

    /** One attempt at one loss. A range that fails does not hold up the others. */
    private final class Pass {
        private final Loss loss;
        private final boolean mayAccept;
        private TokenSet refilled = TokenSet.NONE;
        private TokenSet accepted = TokenSet.NONE;
        private int pages;
        private boolean hopeless;
        private @Nullable Throwable failure;

        Pass(Loss loss, boolean mayAccept) {
            this.loss = loss;
            this.mayAccept = mayAccept;
        }

        CompletableFuture<Void> run() {
            Placement placement = local.placement();
            ReplicaMap map = placement.of(loss.table());
            if (map == null) {
                return Futures.done();
            }
            var stamp = new Stamp(self, placement.metadata().epoch());
            TokenSet held = loss.tokens().within(map.heldBy(self));
            TokenSet foreign = loss.tokens().minus(held);
            return (foreign.isEmpty() ? Futures.done() : store.giveUp(loss, foreign))
                    .thenCompose(
                            _ -> Futures.inTurn(messenger.loop(), map.split(held), range -> heal(range, map, stamp)))
                    .thenCompose(_ -> {
                        if (hopeless) {
                            whenHopeless.accept(loss.table());
                        }
                        return settle();
                    });
        }

        Optional<Loss> accepted() {
            return Optional.of(loss.without(accepted.rest())).filter(_ -> !accepted.isEmpty());
        }

        private CompletableFuture<Void> heal(TokenRange range, ReplicaMap map, Stamp stamp) {
            var refill = new Refill(messenger, stamp, clock, map.at(range.end()), loss.table(), range);
            return refill.fromIntact(peers::isUp)
                    .thenCompose(_ -> {
                        refilled = refilled.plus(TokenSet.of(range));
                        pages += refill.pages();
                        return pages >= PAGES_TO_SETTLE ? settle() : Futures.done();
                    })
                    .whenComplete((_, thrown) -> hopeless |= thrown != null && NotHealedException.isHopeless(thrown))
                    .exceptionallyCompose(thrown -> mayAccept && NotHealedException.isHopeless(thrown)
                            ? refill.fromRemains().thenCompose(_ -> accept(range))
                            : failedFuture(thrown))
                    .handle((_, thrown) -> failure = thrown == null ? failure : Futures.cause(thrown))
                    .thenAccept(_ -> {});
        }

        private CompletableFuture<Void> accept(TokenRange range) {
            LOG.warn("Accepting the loss of data in the tokens {} of table {}", range, loss.table());
            accepted = accepted.plus(TokenSet.of(range));
            return store.giveUp(loss, TokenSet.of(range));
        }

        private CompletableFuture<Void> settle() {
            TokenSet done = refilled;
            refilled = TokenSet.NONE;
            pages = 0;
            return done.isEmpty()
                    ? Futures.done()
                    : store.refilled(loss, done)
                            .thenRun(() -> LOG.info(
                                    "Refilled {} lost ranges of table {} from the other replicas",
                                    done.ranges().size(),
                                    loss.table()));
        }
    }
}
