package dev.ringfort.cluster.cache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataExchange;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.replica.Replica;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.Murmur3;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Mutation;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has a weak read answered by the node of this datacenter that its affinity picks. Safe on any thread. */
public final class WeakReads {
    /** A larger answer does not cross a link: the node that wants it works it out. */
    private static final int LARGEST_SENT = Mutation.LARGEST;

    /** After this long a node answers that it is still at work, so that a slow read is told from a silent node. */
    private static final Duration SIGN_OF_LIFE = Duration.ofSeconds(2);

    private static final Verb<Forwarded, Optional<WeakAnswer>> VERB = new Verb<>(
            Verb.Code.WEAK_READ,
            new Codec<>(Forwarded::encode, Forwarded::decode),
            new Codec<>(
                    (answer, out) -> out.nullable(answer.orElse(null), WeakAnswer::encode),
                    in -> Optional.ofNullable(in.nullable(WeakAnswer::decode))),
            Replica.TIMEOUT);

    private record Forwarded(Stamp sender, Bytes question, Duration maxStaleness) {
        void encode(Encoder out) {
            sender.encode(out);
            out.bytes(question).varint(maxStaleness.toNanos());
        }

        static Forwarded decode(Decoder in) {
            return new Forwarded(Stamp.decode(in), in.bytes(), Duration.ofNanos(in.varint()));
        }
    }

    private final Switchboard switchboard;
    private final LocalMetadata local;
    private final MetadataExchange exchange;
    private final Peers peers;
    private final ResultsCache cache;
    private final Clock clock;
    private volatile @Nullable Oracle oracle;

    public WeakReads(
            Switchboard switchboard,
            LocalMetadata local,
            MetadataExchange exchange,
            Peers peers,
            ResultsCache cache,
            Clock clock) {
        this.clock = clock;
        this.switchboard = switchboard;
        this.local = local;
        this.exchange = exchange;
        this.peers = peers;
        this.cache = cache;
        switchboard.handle(VERB, this::answer);
    }

    public void consult(Oracle chosen) {
        oracle = chosen;
    }

    /** Called on a request loop, where it completes. It fails only as this node's own oracle does. */
    public CompletableFuture<WeakAnswer> read(WeakRead read, Loop loop) {
        return read(read, Set.of(), loop);
    }

    private CompletableFuture<WeakAnswer> read(WeakRead read, Set<HostId> failed, Loop loop) {
        HostId self = switchboard.self();
        HostId chosen = read.affinity() == null ? self : choose(read.affinity(), failed);
        if (chosen.equals(self)) {
            return readHere(read.question(), read.maxStaleness(), loop);
        }
        long asked = clock.nanos();
        return switchboard
                .messenger(loop)
                .ask(chosen, VERB, new Forwarded(new Stamp(self, local.epoch()), read.question(), read.maxStaleness()))
                .exceptionallyCompose(failure -> (CallException.is(CallException.Reason.FAILED, failure)
                                // Any other node would fail in the same way, and only this one can tell the client how.
                                ? readHere(read.question(), read.maxStaleness(), loop)
                                : read(
                                        read,
                                        Stream.concat(failed.stream(), Stream.of(chosen))
                                                .collect(Collectors.toSet()),
                                        loop))
                        .thenApply(Optional::of))
                .thenCompose(answer -> answer.map(CompletableFuture::completedFuture)
                        .orElseGet(() -> read(read.after(Duration.ofNanos(clock.nanos() - asked)), failed, loop)));
    }

    /** By the highest hash of affinity and node, so a node that comes or goes takes or gives up only its own share. */
    private HostId choose(Bytes affinity, Set<HostId> failed) {
        Metadata metadata = local.placement().metadata();
        HostId self = switchboard.self();
        Member own = metadata.members().get(self);
        long hash = Murmur3.hash(affinity);
        HostId chosen = self;
        long highest = score(hash, self);
        for (Member member : metadata.members().values()) {
            long score = score(hash, member.id());
            if (score > highest
                    && own != null
                    && member.location().datacenter().equals(own.location().datacenter())
                    && !failed.contains(member.id())
                    && peers.get(member.id())
                            .filter(peer -> peer.up() && peer.serving())
                            .isPresent()) {
                chosen = member.id();
                highest = score;
            }
        }
        return chosen;
    }

    private static long score(long hash, HostId node) {
        return Murmur3.hash(
                new Encoder(3 * Long.BYTES).i64(hash).uuid(node.value()).toBytes());
    }

    private CompletableFuture<Optional<WeakAnswer>> answer(Forwarded read, Loop loop) {
        if (oracle == null) {
            return failedFuture(CallException.refused("this node serves no clients yet"));
        }
        if (local.epoch().isBefore(read.sender().epoch())) {
            return exchange.catchUp(read.sender(), loop).thenCompose(_ -> answer(read, loop));
        }
        CompletableFuture<Optional<WeakAnswer>> answer = readHere(read.question(), read.maxStaleness(), loop)
                .thenApply(found -> {
                    if (found.value().length() > LARGEST_SENT) {
                        throw new IllegalStateException("the answer is too large to send");
                    }
                    return Optional.of(found);
                });
        if (!answer.isDone()) {
            // The timer must not keep the answer, which may be large, for all that time.
            var waiting = new AtomicReference<@Nullable CompletableFuture<Optional<WeakAnswer>>>(answer);
            Futures.forget(answer.whenComplete((_, _) -> waiting.set(null)));
            loop.schedule(
                    SIGN_OF_LIFE,
                    () -> Optional.ofNullable(waiting.get()).ifPresent(open -> open.complete(Optional.empty())));
        }
        return answer;
    }

    private CompletableFuture<WeakAnswer> readHere(Bytes question, Duration maxStaleness, Loop loop) {
        Metadata metadata = local.placement().metadata();
        return cache.get(
                question,
                maxStaleness,
                metadata.epoch(),
                loop,
                () -> requireNonNull(oracle).answer(question, metadata, loop));
    }
}
