package dev.ringfort.cluster.metadatalog;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Gate;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.metadata.Lineage;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.cluster.metadata.Standing;
import dev.ringfort.core.bytes.Bytes;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps generations apart, and departed nodes out. Where nodes of two meet, the one whose lineage ranks lower either follows the other or, if
 * it is barred from that, is refused and retires. Both come to the same verdict from the handshake alone. Safe on any
 * thread.
 */
public final class GenerationGate implements Gate {
    private static final Logger LOG = LoggerFactory.getLogger(GenerationGate.class);

    private final HostId self;
    private final LocalMetadata local;
    private final Voting voting;
    private final MetadataExchange exchange;
    private final Retirement retirement;

    /** So that each is in the log once, however often it tries. */
    private final Set<HostId> refused = ConcurrentHashMap.newKeySet();

    private GenerationGate(
            HostId self, LocalMetadata local, Voting voting, MetadataExchange exchange, Retirement retirement) {
        this.self = self;
        this.local = local;
        this.voting = voting;
        this.exchange = exchange;
        this.retirement = retirement;
    }

    /** Guards the node's links, and its metadata too, since a link may be older than the news of a recovery. */
    public static void guard(
            Switchboard switchboard,
            LocalMetadata local,
            Voting voting,
            MetadataExchange exchange,
            Retirement retirement) {
        var gate = new GenerationGate(switchboard.self(), local, voting, exchange, retirement);
        switchboard.guardWith(gate);
        local.beforeFollowing(gate::requireUnbarred);
    }

    /** Empty from a node that has no metadata yet, and so can follow anyone. */
    @Override
    public Bytes standing() {
        return own().map(Standing::toBytes).orElse(Bytes.EMPTY);
    }

    @Override
    public long generation() {
        return local.lineage().id() + local.departures();
    }

    @Override
    public boolean isShut() {
        return retirement.hasBegun();
    }

    @Override
    public Admission admit(HostId peer, Bytes standing) {
        if (isShut()) {
            return Admission.NONE;
        }
        Admission admission = own().filter(_ -> standing.length() > 0)
                .map(own -> admit(own, peer, Standing.fromBytes(standing)))
                .orElse(Admission.FULL);
        return admission == Admission.FULL
                        && local.find()
                                .filter(metadata -> metadata.hasDeparted(peer))
                                .isPresent()
                ? Admission.METADATA_ONLY
                : admission;
    }

    private Admission admit(Standing own, HostId peer, Standing theirs) {
        if (own.lineage().outranks(theirs.lineage())) {
            Optional<Standing.Bar> bar = theirs.barTo(own.lineage(), peer);
            if (bar.isPresent()) {
                report(peer, bar.get());
                return Admission.NONE;
            }
            return own.lineage().continues(theirs.lineage()) ? Admission.FULL : Admission.METADATA_ONLY;
        }
        if (theirs.lineage().outranks(own.lineage())) {
            if (retiresBefore(theirs.lineage(), own)) {
                return Admission.NONE;
            }
            exchange.fetchSoon(new Stamp(peer, theirs.epoch()));
        } else if (own.epoch().isBefore(theirs.epoch())) {
            // A node that has departed gets no heartbeat, so this is how it finds out.
            exchange.fetchSoon(new Stamp(peer, theirs.epoch()));
        }
        return theirs.lineage().continues(own.lineage()) ? Admission.FULL : Admission.METADATA_ONLY;
    }

    private void requireUnbarred(Lineage next) {
        if (isShut() || retiresBefore(next, own().orElseThrow())) {
            throw new MetadataUnavailableException("this node is retired");
        }
        LOG.warn("Following the recovery of the metadata into generation {}", next.number());
    }

    private boolean retiresBefore(Lineage winner, Standing own) {
        Optional<Standing.Bar> bar = own.barTo(winner, self);
        bar.ifPresent(cause -> retirement.begin(cause, own, winner));
        return bar.isPresent();
    }

    private void report(HostId peer, Standing.Bar bar) {
        if (refused.add(peer)) {
            LOG.warn(
                    "Node {} is refused for good, and will retire: {}",
                    peer,
                    switch (bar) {
                        case LOST_VOTER -> "it is a voter that a recovery of the metadata gave up for lost";
                        case DIVERGED -> "its metadata has changes that this generation lacks";
                    });
        }
    }

    private Optional<Standing> own() {
        return local.find().map(metadata -> Standing.of(metadata, voting.votesIn(metadata.lineage())));
    }
}
