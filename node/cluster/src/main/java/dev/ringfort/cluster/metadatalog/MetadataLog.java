package dev.ringfort.cluster.metadatalog;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Ports;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/**
 * Changes the metadata. A change is a function, applied here to the newest version; the voters only decide which of the
 * versions offered for an epoch becomes it, and the losers try again on top of the winner. So the rules for a change
 * need not be the same on every node, and the log holds no commands to keep compatible.
 *
 * <p>One node's changes take turns, on the control loop.
 */
public final class MetadataLog {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final LocalMetadata local;
    private final Voting voting;
    private final MetadataExchange exchange;
    private final Ports ports;
    private final Loop control;
    private CompletableFuture<Void> lastInLine = Futures.done();

    public MetadataLog(LocalMetadata local, Voting voting, MetadataExchange exchange, Ports ports) {
        this.local = local;
        this.voting = voting;
        this.exchange = exchange;
        this.ports = ports;
        this.control = ports.scheduler().controlLoop();
    }

    /**
     * Called on any thread; completes on the control loop, once every node that is up has the change.
     *
     * @return false if the function gave back the metadata unchanged
     */
    public CompletableFuture<Boolean> change(UnaryOperator<Metadata> function) {
        var change =
                new Change(function, ports.random().nextLong(), ports.clock().nanos() + PATIENCE.toNanos());
        control.execute(() -> {
            Futures.then(lastInLine, _ -> control.execute(change::attempt), _ -> {});
            lastInLine = change.turnOver;
        });
        return change.outcome;
    }

    private final class Change {
        private final UnaryOperator<Metadata> function;
        private final long id;
        private final long deadline;
        private final CompletableFuture<Boolean> outcome = new CompletableFuture<>();

        /** The next change need not wait while this one spreads. */
        private final CompletableFuture<Void> turnOver = new CompletableFuture<>();

        Change(UnaryOperator<Metadata> function, long id, long deadline) {
            this.function = function;
            this.id = id;
            this.deadline = deadline;
        }

        void attempt() {
            Metadata base = local.placement().metadata();
            // An offer whose answer was lost may have won all the same, and must not be applied on top of itself.
            if (base.recentChanges().contains(id)) {
                afterLevelling(() -> outcome.complete(true));
                return;
            }
            try {
                Metadata next = function.apply(base);
                if (next.equals(base)) {
                    unlessOutdated(base, () -> outcome.complete(false));
                } else {
                    Futures.then(voting.propose(next.succeeding(base, id)), _ -> attempt(), this::retry);
                }
            } catch (RuntimeException refused) {
                unlessOutdated(base, () -> outcome.completeExceptionally(refused));
            }
        }

        /**
         * An answer that changes nothing needs no voters, so it is given even without a quorum. But it must hold for
         * the newest version in reach, and the other nodes must have what it rests on.
         */
        private void unlessOutdated(Metadata base, Runnable answer) {
            afterLevelling(() -> {
                if (local.epoch().equals(base.epoch()) || isOverdue()) {
                    answer.run();
                } else {
                    attempt();
                }
            });
        }

        private void afterLevelling(Runnable next) {
            turnOver.complete(null);
            Futures.then(exchange.levelWithPeers(), _ -> next.run(), outcome::completeExceptionally);
        }

        private boolean isOverdue() {
            return ports.clock().nanos() - deadline >= 0;
        }

        private void retry(Throwable failure) {
            if (!isOverdue()) {
                control.schedule(PAUSE, this::attempt);
                return;
            }
            turnOver.complete(null);
            outcome.completeExceptionally(new MetadataUnavailableException(
                    "The change was not confirmed by a majority of the cluster's voters in %d s (%s), and may still take effect. Reads and writes are not affected; `ringfort admin status` shows which voters are down."
                            .formatted(PATIENCE.toSeconds(), failure.getMessage())));
        }
    }
}
