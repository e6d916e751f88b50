package dev.ringfort.cluster.metadatalog;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.consensus.Candidate;
import dev.ringfort.cluster.consensus.Holding;
import dev.ringfort.cluster.consensus.Register;
import dev.ringfort.cluster.consensus.Versioned;
import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.gossip.Report;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.messaging.Nothing;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadata.Lineage;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.cluster.metadata.RecoveryRefusedException;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Ports;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This node's tie to the voters: it carries the register's messages, takes what the register commits, and knows where
 * proposals go. Only the control loop may touch it, except where a method says otherwise.
 */
public final class Voting {
    private static final Logger LOG = LoggerFactory.getLogger(Voting.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration PAUSE_AFTER_DISK_FAILURE = Duration.ofSeconds(5);
    private static final Codec<Versioned> VERSIONED = new Codec<>(Versioned::encode, Versioned::decode);

    /** Asks for a value to become the given version, and answers with the register's value either way. */
    private static final Verb<Versioned, Versioned> PROPOSE =
            new Verb<>(Verb.Code.PROPOSE_METADATA, VERSIONED, VERSIONED, TIMEOUT);

    private static final Verb<Letter, Nothing> CONSENSUS =
            new Verb<>(Verb.Code.CONSENSUS, new Codec<>(Letter::encode, Letter::decode), Codec.NOTHING, TIMEOUT);

    private record Letter(HostId from, Bytes message) {
        void encode(Encoder out) {
            from.encode(out);
            out.bytes(message);
        }

        static Letter decode(Decoder in) {
            return new Letter(HostId.decode(in), in.bytes());
        }
    }

    private final HostId self;
    private final Messenger messenger;
    private final LocalMetadata local;
    private final Peers peers;
    private final Register register;
    private final Set<HostId> seatless = new HashSet<>();
    private long generation;
    private @Nullable HostId heardToLead;
    private volatile List<HostId> heardVoters = List.of();

    /** Waits for the disk. */
    public Voting(Path folder, Switchboard switchboard, LocalMetadata local, Peers peers, Ports ports) {
        this.self = switchboard.self();
        this.messenger = switchboard.controlMessenger();
        this.local = local;
        this.peers = peers;
        this.generation = local.lineage().id();
        this.register = Register.open(folder, self, generation, ports, new RegisterHost(self, messenger, local));
        switchboard.handleOnControl(PROPOSE, this::decide);
        switchboard.handle(CONSENSUS, (letter, _) -> {
            register.receive(letter.from(), letter.message());
            return completedFuture(Nothing.NOTHING);
        });
    }

    public void found(Metadata first) {
        register.found(versioned(first));
    }

    /** Keeps the votes spread over the members, if this node leads. */
    public void steer() {
        local.find()
                .ifPresent(metadata -> register.steer(metadata.members().values().stream()
                        .filter(member -> member.state() == Member.State.NORMAL)
                        .map(member -> new Candidate(
                                member.id(), member.location(), isUp(member.id()), seatless.contains(member.id())))
                        .toList()));
    }

    /** Called whenever the metadata changes. In a new generation, the old one's seat and voters count for nothing. */
    public void followGeneration() {
        long now = local.lineage().id();
        if (generation != now) {
            generation = now;
            heardToLead = null;
            heardVoters = List.of();
            register.enter(now);
        }
    }

    /** See {@link Register#resign}. */
    public void resign() {
        register.resign();
    }

    /** What this node's heartbeats say of the voters. */
    public List<HostId> votersIfVoting() {
        return votesIn(local.lineage()) ? List.copyOf(register.voters()) : List.of();
    }

    public boolean isSeated() {
        return votesIn(local.lineage());
    }

    public boolean leads() {
        return votesIn(local.lineage()) && register.leader().equals(Optional.of(self));
    }

    /** Another voter's word counts only while there is no leader's, as its log may be behind. */
    public void heard(HostId from, Report report) {
        if (report.epoch().generation() < local.epoch().generation()) {
            return;
        }
        if (report.seated()) {
            seatless.remove(from);
        } else {
            seatless.add(from);
        }
        if (report.leads()) {
            heardToLead = from;
        } else if (from.equals(heardToLead)) {
            heardToLead = null;
        }
        if (!report.voters().isEmpty() && (report.leads() || heardToLead == null || !isUp(heardToLead))) {
            heardVoters = report.voters();
        }
    }

    /** On any thread. */
    public Set<HostId> voters() {
        Set<HostId> firstHand = register.voters();
        return new TreeSet<>(firstHand.contains(self) || heardVoters.isEmpty() ? firstHand : heardVoters);
    }

    /** On any thread. */
    public CompletableFuture<Void> close() {
        return register.close();
    }

    /** On any thread. */
    boolean votesIn(Lineage lineage) {
        return register.votesIn(lineage.id());
    }

    /** Of the generation that this node's metadata is in. Completes on the control loop. */
    CompletableFuture<Holding> holding() {
        followGeneration();
        return register.holding().whenCompleteAsync((_, _) -> {}, messenger.loop());
    }

    /**
     * Adopts the first version of a generation, and becomes its only voter. A crash between the two leaves a generation
     * without voters, which the next recovery continues.
     */
    CompletableFuture<Holding> refound(Metadata first) {
        return local.install(first.toBytes())
                .thenCompose(_ -> {
                    followGeneration();
                    return generation == first.lineage().id()
                            ? register.refound(versioned(first))
                            : failedFuture(new RecoveryRefusedException("Another recovery has overtaken this one."));
                })
                .whenCompleteAsync((_, _) -> {}, messenger.loop());
    }

    /** Offers metadata for its epoch, and installs whatever the voters hold afterwards. A failure leaves it open which. */
    CompletableFuture<Void> propose(Metadata next) {
        Optional<HostId> leader = register.leader()
                .filter(id -> isUp(id) && register.voters().contains(self))
                .or(() -> Optional.ofNullable(heardToLead).filter(this::isUp));
        if (leader.isEmpty()) {
            return failedFuture(new MetadataUnavailableException("no leader is in reach"));
        }
        return messenger.ask(leader.get(), PROPOSE, versioned(next)).thenCompose(held -> local.install(held.value()));
    }

    private CompletableFuture<Versioned> decide(Versioned offer) {
        return Metadata.Heading.of(offer.value()).lineage().id() == generation
                ? register.compareAndSet(offer.version() - 1, offer.value())
                : failedFuture(new MetadataUnavailableException("the voters are of another generation"));
    }

    private boolean isUp(HostId id) {
        return id.equals(self) || peers.isUp(id);
    }

    private static Versioned versioned(Metadata metadata) {
        return new Versioned(metadata.epoch().number(), metadata.toBytes());
    }

    private record RegisterHost(HostId self, Messenger messenger, LocalMetadata local) implements Register.Host {
        @Override
        public void send(HostId to, Bytes message) {
            // Raft repeats whatever is lost.
            messenger.loop().execute(() -> Futures.forget(messenger.ask(to, CONSENSUS, new Letter(self, message))));
        }

        @Override
        public void committed(Versioned value) {
            // No other node may have the value, so nothing else would bring it once there is room.
            Futures.then(local.install(value.value()), _ -> {}, failure -> {
                LOG.error("Cannot store version {} of the metadata: {}", value.version(), failure.toString());
                messenger.loop().schedule(PAUSE_AFTER_DISK_FAILURE, () -> committed(value));
            });
        }
    }
}
