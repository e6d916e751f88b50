package dev.ringfort.cluster.coordination;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.replica.Reply;
import dev.ringfort.cluster.replica.SearchRequest;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Position;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One asking of the indexes of many ranges. It asks few nodes, each once and all at the same time, such that every range
 * meets the level. Whatever any of them has is a candidate, so a row is found even if one replica alone has the
 * write that makes it match. Only its loop may touch it.
 */
final class SearchRound implements Speculation.Watched {
    /** Some tokens that have the same replicas. */
    record Part(TokenRange tokens, List<Owner> replicas, Tally tally) {}

    private final Messenger messenger;
    private final Stamp routedBy;
    private final Search search;
    private final List<Part> parts;
    private final CompletableFuture<Hits> outcome = new CompletableFuture<>();

    /** For each criterion, what the nodes that have answered have. */
    private final List<Hits> sums;

    /** @param end where the parts end, unless that is the end of the search's tokens */
    SearchRound(Messenger messenger, Stamp routedBy, Search search, List<Part> parts, @Nullable Position end) {
        this.messenger = messenger;
        this.routedBy = routedBy;
        this.search = search;
        this.parts = parts;
        sums = new ArrayList<>(Collections.nCopies(search.criteria().size(), new Hits(List.of(), end)));
    }

    CompletableFuture<Hits> send(Speculation speculation) {
        cover();
        settle();
        if (!outcome.isDone()) {
            speculation.watch(this);
        }
        return outcome;
    }

    @Override
    public boolean isDone() {
        return outcome.isDone();
    }

    /** Stops counting on the nodes that have not answered yet. */
    @Override
    public void speculate() {
        SequencedMap<HostId, List<Part>> shares = new LinkedHashMap<>();
        parts.forEach(part -> part.tally().enlistEnough(false).forEach(replica -> add(shares, replica, part)));
        shares.forEach(this::ask);
    }

    /** Takes the node that is wanted for the most parts, again and again. Of equal ones that is the nearest. */
    private void cover() {
        SequencedMap<HostId, List<Part>> chosen = new LinkedHashMap<>();
        for (var wanted = wanted(); !wanted.isEmpty(); wanted = wanted()) {
            var best = Collections.max(
                    wanted.entrySet(),
                    Comparator.comparingInt(each -> each.getValue().size()));
            best.getValue().forEach(part -> part.tally().enlist(owner(part, best.getKey())));
            chosen.computeIfAbsent(best.getKey(), _ -> new ArrayList<>()).addAll(best.getValue());
        }
        // The nearest may be this node, which answers before returning, so the others are sent on their way first.
        chosen.reversed().forEach(this::ask);
    }

    private SequencedMap<HostId, List<Part>> wanted() {
        SequencedMap<HostId, List<Part>> shares = new LinkedHashMap<>();
        for (Part part : parts) {
            part.tally().nearestWanted().forEach(replica -> add(shares, replica, part));
        }
        return shares;
    }

    private void ask(HostId node, List<Part> share) {
        Search its = search.within(new TokenSet(share.stream().map(Part::tokens).toList()));
        Futures.then(
                messenger.ask(node, SearchRequest.VERB, new SearchRequest(routedBy, its)),
                reply -> answered(node, share, reply),
                failure -> failed(node, share, failure));
    }

    private void answered(HostId node, List<Part> share, Reply reply) {
        if (reply instanceof Reply.Outdated(Stamp newer)) {
            outcome.completeExceptionally(
                    new OutdatedRoute(newer, share.getFirst().tally().readFailure(false)));
        } else if (!outcome.isDone()) {
            List<Hits> found = ((Reply.Found) reply).hits();
            for (int i = 0; i < sums.size(); i++) {
                sums.set(i, sums.get(i).plus(found.get(i)));
            }
            share.forEach(part -> part.tally().answered(owner(part, node)));
            settle();
        }
    }

    private void failed(HostId node, List<Part> share, Throwable failure) {
        if (!outcome.isDone()) {
            share.forEach(part -> part.tally().failed(owner(part, node), failure));
            cover();
            settle();
        }
    }

    private void settle() {
        boolean allMet = true;
        for (Part part : parts) {
            if (!part.tally().isMet() && !part.tally().awaitsAny()) {
                outcome.completeExceptionally(part.tally().readFailure(false));
            }
            allMet &= part.tally().isMet();
        }
        if (allMet && !outcome.isDone()) {
            outcome.complete(Hits.common(sums));
        }
    }

    private static void add(Map<HostId, List<Part>> shares, Owner replica, Part part) {
        shares.computeIfAbsent(replica.id(), _ -> new ArrayList<>()).add(part);
    }

    private static Owner owner(Part part, HostId node) {
        return part.replicas().stream()
                .filter(replica -> replica.id().equals(node))
                .findAny()
                .orElseThrow();
    }
}
