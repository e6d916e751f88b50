package dev.ringfort.cluster.coordination;

import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.paxos.Motion;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.ReplicaMap;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.cluster.replica.PublishedTables;
import dev.ringfort.cluster.replica.WriteRequest;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.schema.TableId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What every request of one loop shares: the way to the replicas, and who is up. Only that loop may touch it. */
final class Dispatcher {
    private static final Duration SLOW_READ = Duration.ofMillis(50);

    /** Longer than a round trip between any two datacenters, so that a healthy write still crosses once. */
    private static final Duration SLOW_RELAY = Duration.ofMillis(500);

    /** Bounds the work of choosing the nodes for a search, and the answers that are held at once. */
    private static final int MOST_RANGES_OF_A_SEARCH = 256;

    private final HostId self;
    private final String datacenter;
    private final Messenger messenger;
    private final Predicate<HostId> isUp;
    private final Hints hints;
    private final Clock clock;
    private final Speculation slowReads;
    private final Speculation slowRelays;

    Dispatcher(HostId self, String datacenter, Messenger messenger, Peers peers, Hints hints, Clock clock) {
        this.hints = hints;
        this.clock = clock;
        this.self = self;
        this.datacenter = datacenter;
        this.messenger = messenger;
        this.isUp = id -> id.equals(self) || peers.isUp(id);
        this.slowReads = new Speculation(messenger.loop(), SLOW_READ);
        this.slowRelays = new Speculation(messenger.loop(), SLOW_RELAY);
    }

    /** Of a request that is made now. */
    Origin origin(Placement placement) {
        return origin(placement, clock.seconds());
    }

    Origin origin(Placement placement, long madeAt) {
        return new Origin(new Stamp(self, placement.metadata().epoch()), madeAt);
    }

    static Replicas replicasOf(TableId table, Token token, Placement placement) {
        return mapOf(table, placement).at(token);
    }

    private static ReplicaMap mapOf(TableId table, Placement placement) {
        ReplicaMap map = placement.of(table);
        if (map == null) {
            throw new UnknownTableException(table);
        }
        return map;
    }

    Tally tally(Consistency level, List<Owner> replicas, List<Quota> quotas) {
        return new Tally(level, replicas, quotas, isUp);
    }

    Tally everyOneOf(List<Owner> replicas) {
        return tally(Consistency.ALL, replicas, List.of(Quota.all(replicas)));
    }

    /** Needs an answer from each that is up, and from more than half of the replicas that there are. */
    Tally everyOneUp(List<Owner> replicas) {
        int up = (int)
                replicas.stream().filter(replica -> isUp.test(replica.id())).count();
        int majority = replicas.isEmpty() ? 0 : replicas.size() / 2 + 1;
        return tally(Consistency.ALL, replicas, List.of(new Quota(replicas, Math.max(up, majority), null)));
    }

    Tally forRead(Replicas replicas, Consistency level) {
        return tally(level, replicas.readers().nodes(), Quota.of(level, replicas.readers(), datacenter));
    }

    Tally forWrite(Replicas replicas, Consistency level) {
        return tally(level, replicas.writers(), quotas(replicas, level));
    }

    List<Quota> quotas(Replicas replicas, Consistency level) {
        return Quota.ofWrite(level, replicas, datacenter);
    }

    /** Asks only the replicas that count towards the level. */
    CompletableFuture<List<Poll.Answer>> poll(Motion motion, Replicas replicas, Consistency serial) {
        List<Quota> quotas = quotas(replicas, serial);
        List<Owner> acceptors = quotas.size() == 1
                ? quotas.getFirst().candidates()
                : quotas.stream()
                        .flatMap(quota -> quota.candidates().stream())
                        .distinct()
                        .toList();
        return new Poll(tally(serial, acceptors, quotas)).send(messenger, motion);
    }

    String datacenter() {
        return datacenter;
    }

    /** Writes what some replica has already, so one that misses it needs no hint. */
    CompletableFuture<Void> copy(Origin origin, Mutation mutation, Tally tally) {
        return new WriteRound(messenger, new WriteRequest(origin, mutation), tally, Hints.NONE, null, _ -> {})
                .send(datacenter, slowRelays);
    }

    /** With an upkeep, it completes only once the views have the write too. */
    CompletableFuture<Void> write(
            Origin origin, Mutation mutation, Tally tally, @Nullable Upkeep upkeep, Consumer<OutdatedRoute> whenLate) {
        CompletableFuture<Void> written = new WriteRound(
                        messenger, new WriteRequest(origin, mutation), tally, hints, upkeep, whenLate)
                .send(datacenter, slowRelays);
        return upkeep == null ? written : upkeep.after(written);
    }

    /** The pages of those of the members that are up and answer. */
    CompletableFuture<List<Page>> gather(Query query, Collection<HostId> members) {
        List<Page> pages = new ArrayList<>();
        return Futures.all(members.stream()
                        .filter(isUp)
                        .map(member -> messenger
                                .ask(member, PublishedTables.VERB, query)
                                .thenAccept(pages::add))
                        .toList())
                .handle((_, _) -> pages);
    }

    CompletableFuture<List<ReadRound.Answer>> read(Stamp routedBy, Query query, Tally tally, boolean digests) {
        return new ReadRound(messenger, routedBy, query, tally).send(digests, slowReads);
    }

    CompletableFuture<Hits> search(Search search, Consistency level, Placement placement) {
        Token start = search.start().key().token();
        List<SearchRound.Part> parts = new ArrayList<>();
        Position end = null;
        for (Replicas replicas : mapOf(search.table(), placement).ranges()) {
            if (parts.size() >= MOST_RANGES_OF_A_SEARCH) {
                end = Position.past(replicas.range().start(), Direction.FORWARD);
                break;
            }
            for (TokenRange wanted : search.tokens().ranges()) {
                if (wanted.overlaps(replicas.range())
                        && start.compareTo(wanted.within(replicas.range()).end()) <= 0) {
                    parts.add(new SearchRound.Part(
                            wanted.within(replicas.range()), replicas.readers().nodes(), forRead(replicas, level)));
                }
            }
        }
        return new SearchRound(messenger, origin(placement).routedBy(), search, parts, end).send(slowReads);
    }
}
