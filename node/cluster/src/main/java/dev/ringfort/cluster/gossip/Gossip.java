package dev.ringfort.cluster.gossip;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.messaging.Probe;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.core.port.Futures;
import java.net.InetAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends every known node a heartbeat twice a second. A node is up from when it answers one until it fails to, so a
 * killed process is noticed at once and a silent one after the heartbeat's timeout. Liveness is never hearsay;
 * addresses are. Only the control loop may touch it.
 */
public final class Gossip {
    private static final Logger LOG = LoggerFactory.getLogger(Gossip.class);
    private static final Duration ROUND = Duration.ofMillis(500);
    private static final int ROUNDS_BETWEEN_SEED_PROBES = 4;

    /** What gossip needs of the rest of the node. */
    public interface Host {
        Report report();

        void heard(HostId from, Report report);

        /** Follows {@link #heard} if the report is an answer, and so is recent. A question may be minutes old. */
        void answered(HostId from, Report report);

        /** The members by this node's metadata; none while it has no metadata. */
        Set<HostId> members();

        boolean isFullMember(HostId id);

        /** Changes with each event that the other nodes rely on this one's folder never to forget. */
        long milestones();

        /** Makes this node count as empty, because the witness has known a later state of its folder. */
        CompletableFuture<Void> startOver(HostId witness, Report report);
    }

    private final Switchboard switchboard;
    private final Messenger messenger;
    private final AddressBook book;
    private final Peers peers;
    private final Witnesses witnesses;
    private final Seeds seeds;
    private final RandomGenerator random;
    private final Host host;
    private final Map<HostId, CompletableFuture<Void>> awaited = new HashMap<>();
    private CompletableFuture<Void> startingOver = Futures.done();
    private int startsOver;
    private boolean probing;
    private long rounds;

    public Gossip(Switchboard switchboard, AddressBook book, Peers peers, Witnesses witnesses, Seeds seeds, Host host) {
        this.switchboard = switchboard;
        this.messenger = switchboard.controlMessenger();
        this.book = book;
        this.peers = peers;
        this.seeds = seeds;
        this.random = seeds.ports().random();
        this.witnesses = witnesses;
        this.host = host;
        book.all().stream()
                .filter(contact -> !contact.equals(book.own()))
                .forEach(contact -> peers.locate(contact.id(), contact.address()));
        switchboard.handleOnControl(
                Heartbeat.VERB, heartbeat -> witnessed(heartbeat).thenApply(this::answer));
    }

    /**
     * Completes when every seed and every known node has been tried once.
     *
     * @param seen told of each seed that answers this first time, whichever cluster it is of
     */
    public CompletableFuture<Void> start(Consumer<Probe.Found> seen) {
        round();
        return seeds.probe(seen.andThen(this::meet))
                .thenCompose(_ -> Futures.all(List.copyOf(awaited.values())))
                // The answers may have named nodes that are being tried only now.
                .thenCompose(_ -> Futures.all(List.copyOf(awaited.values())))
                .thenCompose(_ -> startingOver);
    }

    /** Tells every node of this one's report now, rather than at the next round. */
    public void announce() {
        peers.all().forEach(peer -> send(peer.id(), false));
    }

    private void round() {
        messenger.loop().schedule(ROUND, this::round);
        List<Peer> known = peers.all();
        witnesses.review(
                host.milestones(),
                host.members().stream().filter(host::isFullMember).toList());
        int confidant = known.isEmpty() ? 0 : random.nextInt(known.size());
        for (int i = 0; i < known.size(); i++) {
            Peer peer = known.get(i);
            if (!awaited.containsKey(peer.id())) {
                send(peer.id(), i == confidant || !peer.up());
            }
        }
        if (++rounds % ROUNDS_BETWEEN_SEED_PROBES == 0 && !probing && someoneIsMissing()) {
            probing = true;
            Futures.then(seeds.probe(this::meet), _ -> probing = false, _ -> probing = false);
        }
    }

    private boolean someoneIsMissing() {
        Set<HostId> members = host.members();
        return members.isEmpty() || members.stream().anyMatch(id -> !id.equals(switchboard.self()) && !peers.isUp(id));
    }

    private void meet(Probe.Found seed) {
        if (seed.cluster().equals(switchboard.cluster())
                && !peers.isUp(seed.id())
                && book.sighted(seed.id(), seed.address())) {
            reach(seed.id(), seed.address());
        }
    }

    private void reach(HostId id, InetAddress address) {
        peers.locate(id, address);
        send(id, true);
    }

    private void send(HostId id, boolean withContacts) {
        var done = new CompletableFuture<Void>();
        awaited.put(id, done);
        int startsBefore = startsOver;
        Futures.then(
                messenger
                        .ask(id, Heartbeat.VERB, heartbeat(id, withContacts))
                        .thenCompose(answer -> startsOver == startsBefore ? witnessed(answer) : outdated()),
                answer -> {
                    awaited.remove(id, done);
                    take(answer);
                    host.answered(id, answer.report());
                    found(id);
                    done.complete(null);
                },
                failure -> {
                    // Only the latest heartbeat counts: an earlier one may have gone to an address that the node left.
                    if (awaited.remove(id, done)) {
                        lost(id, failure);
                    }
                    done.complete(null);
                });
    }

    /** No node is up for this one, or this one for any, while it is known to be in an old folder. */
    private CompletableFuture<Heartbeat> witnessed(Heartbeat heartbeat) {
        HostId from = heartbeat.from().id();
        if (witnesses.exposes(from, heartbeat.serials()) && startingOver.isDone()) {
            if (heartbeat.contacts().isEmpty()) {
                return outdated(); // The next one has all that the witness knows.
            }
            LOG.error("This node's folder is an older copy: node {} has known a later state of it", from);
            // The nodes that did not notice may be in old folders too. They learn so from the next heartbeat.
            peers.all().forEach(peer -> peers.mark(peer.id(), false));
            startsOver++;
            startingOver = host.startOver(from, heartbeat.report())
                    .thenRunAsync(() -> witnesses.overtake(heartbeat.serials()), messenger.loop());
        }
        return startingOver.isDone() ? completedFuture(heartbeat) : outdated();
    }

    private static CompletableFuture<Heartbeat> outdated() {
        return failedFuture(CallException.refused("a data folder is an older copy"));
    }

    private Heartbeat answer(Heartbeat heartbeat) {
        take(heartbeat);
        HostId from = heartbeat.from().id();
        if (!peers.isUp(from) && !awaited.containsKey(from)) {
            send(from, false);
        }
        return heartbeat(from, !heartbeat.contacts().isEmpty());
    }

    private void take(Heartbeat heartbeat) {
        learn(heartbeat.from());
        heartbeat.contacts().forEach(this::learn);
        peers.heard(heartbeat.from().id(), heartbeat.report());
        host.heard(heartbeat.from().id(), heartbeat.report());
    }

    private void learn(Contact contact) {
        if (book.learn(contact)) {
            reach(contact.id(), contact.address());
        }
    }

    private void found(HostId id) {
        if (!peers.isUp(id)) {
            peers.mark(id, true);
            peers.get(id)
                    .ifPresent(peer ->
                            LOG.info("Node {} is up at {}", id, peer.address().getHostAddress()));
        }
    }

    private void lost(HostId id, Throwable failure) {
        if (peers.isUp(id)) {
            peers.mark(id, false);
            LOG.warn("Node {} is down: {}", id, failure.getMessage());
        }
        Set<HostId> members = host.members();
        if (members.contains(switchboard.self()) && !members.contains(id)) {
            peers.remove(id);
            book.forget(id);
        }
    }

    private Heartbeat heartbeat(HostId to, boolean withContacts) {
        if (!withContacts) {
            return new Heartbeat(book.own(), host.report(), witnesses.toTell(to, false), List.of());
        }
        Set<HostId> members = host.members();
        List<Contact> worthTelling = book.all().stream()
                .filter(each -> each.equals(book.own()) || members.contains(each.id()) || peers.isUp(each.id()))
                .toList();
        return new Heartbeat(book.own(), host.report(), witnesses.toTell(to, true), worthTelling);
    }
}
