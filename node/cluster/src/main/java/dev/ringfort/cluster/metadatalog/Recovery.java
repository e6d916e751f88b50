package dev.ringfort.cluster.metadatalog;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.consensus.Register;
import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.cluster.metadata.RecoveryRefusedException;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.port.SealedFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Forms a new generation of the metadata when the voters' quorum is lost for good, and testifies to other nodes that
 * do. Only the control loop may touch it, except where a method says otherwise.
 *
 * <p>A recovery canvasses every node twice. The first time changes nothing. The second time it claims a generation
 * number, which each node remembers and grants only once; so of two recoveries that share a node, the later has the
 * higher number. A node founds a generation only while its own claim is the highest that it has granted, and does not
 * testify meanwhile; so of two recoveries that reach each other, one finds the other's quorum.
 */
public final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    /** The question is the generation number that is claimed. */
    private static final Verb<Integer, Testimony> CANVASS = new Verb<>(
            Verb.Code.CANVASS,
            new Codec<>((claim, out) -> out.varint(claim), Decoder::count),
            Testimony.CODEC,
            Duration.ofSeconds(5));

    private static final int NO_CLAIM = 0;
    private static final int ATTEMPTS = 5;
    private static final Duration PAUSE = Duration.ofMillis(500);
    private static final int PAUSES_FOR_RECRUITS = 20;

    private final HostId self;
    private final Messenger messenger;
    private final LocalMetadata local;
    private final Voting voting;
    private final MetadataExchange exchange;
    private final Peers peers;
    private final Ports ports;
    private final SealedFile claimFile;
    private int claimed;
    private CompletableFuture<?> lastInLine = Futures.done();
    private @Nullable CompletableFuture<Recovered> running;

    /** An obstacle that may be gone in a moment. */
    private static final class Setback extends RuntimeException {
        Setback(String message) {
            super(message, null, false, false);
        }
    }

    /** Waits for the disk. */
    public Recovery(
            Path claim,
            Switchboard switchboard,
            LocalMetadata local,
            Voting voting,
            MetadataExchange exchange,
            Peers peers,
            Ports ports) {
        this.self = switchboard.self();
        this.messenger = switchboard.controlMessenger();
        this.local = local;
        this.voting = voting;
        this.exchange = exchange;
        this.peers = peers;
        this.ports = ports;
        this.claimFile = new SealedFile(ports.disk(), claim, "claim", 1);
        this.claimed = claimFile.read(Decoder::count).orElse(NO_CLAIM);
        switchboard.handleOnControl(CANVASS, number -> inTurn(() -> testify(number)));
    }

    /** On any thread, once the node has metadata. Calls that overlap share one recovery. */
    public CompletableFuture<Recovered> run() {
        return Futures.done()
                .thenComposeAsync(
                        _ -> {
                            if (running == null || running.isDone()) {
                                running = attempt(ATTEMPTS).thenCompose(this::spread);
                            }
                            return running;
                        },
                        messenger.loop());
    }

    private CompletableFuture<Recovered> attempt(int attemptsLeft) {
        List<HostId> everyone = Stream.concat(
                        Stream.of(self), peers.all().stream().map(Peer::id))
                .toList();
        return canvass(everyone, NO_CLAIM).thenCompose(this::claimAndFound).exceptionallyCompose(failure -> {
            if (!(Futures.cause(failure) instanceof Setback setback)) {
                return failedFuture(failure);
            }
            if (attemptsLeft == 1) {
                return failedFuture(new RecoveryRefusedException("Nothing was recovered: " + setback.getMessage()));
            }
            // Unequal pauses let one of two recoveries get ahead.
            return pause(PAUSE.plusMillis(ports.random().nextLong(PAUSE.toMillis())))
                    .thenCompose(_ -> attempt(attemptsLeft - 1));
        });
    }

    private CompletableFuture<Recovered> claimAndFound(Canvass first) {
        int number = first.nextGeneration();
        return canvass(first.survivors(), number)
                .thenCompose(second -> inTurn(() -> {
                    if (!second.survivors().equals(first.survivors())) {
                        throw new Setback("a node stopped answering. Try again.");
                    }
                    if (second.nextGeneration() > number || claimed != number) {
                        throw new Setback("another recovery is under way.");
                    }
                    return found(number, second);
                }));
    }

    private CompletableFuture<Recovered> found(int number, Canvass canvass) {
        Canvass.Copy newest = canvass.newest();
        // An odd id is never the original generation's.
        long id = ports.random().nextLong() | 1;
        Metadata first = newest.metadata().recovered(number, id, canvass.survivors(), canvass.lostVoters());
        LOG.warn(
                "Forming generation {} of the metadata from epoch {} of node {}, with {} and without the voters {}",
                number,
                newest.metadata().epoch(),
                newest.holder(),
                canvass.survivors(),
                canvass.lostVoters());
        return voting.refound(first)
                .thenApply(_ -> new Recovered(first.lineage().recoveries().getLast(), newest.holder()))
                .exceptionallyCompose(failure -> failedFuture(new MetadataUnavailableException(
                        "This node could not begin the new generation (%s). Run the recovery again."
                                .formatted(CallException.describe(Futures.cause(failure))))));
    }

    /** Heartbeats would do all this too; waiting for it lets the account say who votes now. */
    private CompletableFuture<Recovered> spread(Recovered recovered) {
        List<HostId> survivors = recovered.generation().survivors();
        Metadata metadata = local.placement().metadata();
        long wanted = Math.min(
                Register.MOST_VOTERS,
                survivors.stream().filter(metadata::isFullMember).count());
        return exchange.levelWith(survivors)
                .thenCompose(_ -> awaitVoters(wanted, PAUSES_FOR_RECRUITS))
                .thenApply(_ -> recovered);
    }

    private CompletableFuture<Void> awaitVoters(long wanted, int pausesLeft) {
        return pausesLeft == 0 || voting.voters().size() >= wanted
                ? Futures.done()
                : pause(PAUSE).thenCompose(_ -> awaitVoters(wanted, pausesLeft - 1));
    }

    /** Fails unless the answers show that the quorum is lost. */
    private CompletableFuture<Canvass> canvass(List<HostId> nodes, int claim) {
        List<CompletableFuture<Optional<Testimony>>> answers =
                nodes.stream().map(node -> ask(node, claim)).toList();
        return Futures.all(answers).thenApply(_ -> {
            var canvass = new Canvass(answers.stream()
                    .flatMap(answer -> answer.resultNow().stream())
                    .toList());
            if (!canvass.quorum().isEmpty()) {
                throw new RecoveryRefusedException(
                        "There is nothing to recover: a quorum of the voters of generation %d answers, namely %s."
                                .formatted(
                                        canvass.newest().metadata().epoch().generation(), describe(canvass.quorum())));
            }
            if (!canvass.outOfReach().isEmpty()) {
                throw new Setback(
                        "other nodes hear from %s, but this one does not. Run the recovery on a node that reaches all survivors."
                                .formatted(describe(canvass.outOfReach())));
            }
            return canvass;
        });
    }

    /** A node that answers with a failure is not lost, and may have the newest copy, so it cannot be passed over. */
    private CompletableFuture<Optional<Testimony>> ask(HostId node, int claim) {
        return messenger.ask(node, CANVASS, claim).handle((testimony, failure) -> {
            if (failure != null && (node.equals(self) || CallException.is(CallException.Reason.FAILED, failure))) {
                throw new RecoveryRefusedException("Nothing was recovered, as %s cannot take part: %s."
                        .formatted(describe(List.of(node)), CallException.describe(Futures.cause(failure))));
            }
            return Optional.ofNullable(testimony);
        });
    }

    private CompletableFuture<Testimony> testify(int claim) {
        int before = claimed;
        return grant(claim).thenCompose(_ -> {
            Metadata copy = local.find().orElse(null);
            return voting.holding().thenApply(holding -> {
                boolean votes = holding.voters().contains(self);
                return new Testimony(
                        self,
                        before,
                        copy,
                        holding.latest()
                                .map(latest -> Metadata.fromBytes(latest.value()))
                                .orElse(null),
                        votes,
                        votes ? holding.voters() : List.copyOf(voting.voters()),
                        peers.all().stream().filter(Peer::up).map(Peer::id).toList());
            });
        });
    }

    private CompletableFuture<Void> grant(int claim) {
        if (claim <= claimed) {
            return Futures.done();
        }
        claimed = claim;
        return CompletableFuture.runAsync(
                        () -> claimFile.write(out -> out.varint(claim)),
                        ports.scheduler().io())
                .whenCompleteAsync((_, _) -> {}, messenger.loop());
    }

    private <T> CompletableFuture<T> inTurn(Supplier<CompletableFuture<T>> work) {
        CompletableFuture<T> done = lastInLine.handle((_, _) -> work).thenComposeAsync(Supplier::get, messenger.loop());
        lastInLine = done;
        return done;
    }

    private CompletableFuture<Void> pause(Duration duration) {
        var over = new CompletableFuture<Void>();
        messenger.loop().schedule(duration, () -> over.complete(null));
        return over;
    }

    private String describe(List<HostId> nodes) {
        return nodes.stream()
                .map(node -> node.equals(self)
                        ? ports.network().address().getHostAddress()
                        : peers.get(node)
                                .map(peer -> peer.address().getHostAddress())
                                .orElse(node.toString()))
                .sorted()
                .collect(Collectors.joining(", "));
    }
}
