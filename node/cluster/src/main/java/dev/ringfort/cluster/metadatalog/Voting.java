package dev.ringfort.cluster.metadatalog;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.consensus.Candidate;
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
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Ports;
import java.nio.file.Path;
import java.time.Duration;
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
    private @Nullable HostId heardToLead;
    private volatile List<HostId> heardVoters = List.of();

    /** Waits for the disk. */
    public Voting(Path folder, Switchboard switchboard, LocalMetadata local, Peers peers, Ports ports) {
        this.self = switchboard.self();
        this.messenger = switchboard.controlMessenger();
        this.local = local;
        this.peers = peers;
        this.register = Register.open(folder, self, ports, new RegisterHost(self, messenger, local));
        switchboard.handleOnControl(PROPOSE, next -> register.compareAndSet(next.version() - 1, next.value()));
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
                        .map(member -> new Candidate(member.id(), member.location(), isUp(member.id())))
                        .toList()));
    }

    /** What this node's heartbeats say of the voters. */
    public List<HostId> votersIfLeading() {
        return register.leader().equals(Optional.of(self))
                ? register.voters().stream().sorted().toList()
                : List.of();
    }

    public void heard(HostId from, Report report) {
        if (report.leads()) {
            heardToLead = from;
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
            Futures.then(
                    local.install(value.value()), _ -> {}, failure -> LOG.error("Cannot store the metadata", failure));
        }
    }
}
