package dev.ringfort.cluster.coordination;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.replica.BatchRequest;
import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Has other nodes keep a batch while its parts are written, so that it is finished even if this one is lost for good.
 * Only its loop may touch it.
 */
final class LoggedBatches {
    private static final int KEEPERS = 2;

    private final HostId self;
    private final Location here;
    private final Messenger messenger;
    private final Peers peers;
    private int turn;

    LoggedBatches(HostId self, Location here, Messenger messenger, Peers peers) {
        this.here = here;
        this.self = self;
        this.messenger = messenger;
        this.peers = peers;
    }

    /** Starts the writing once one keeper has the batch. With no other that does, this node keeps it itself. */
    CompletableFuture<Void> write(
            Origin origin,
            List<Mutation> mutations,
            Consistency level,
            Metadata metadata,
            Supplier<CompletableFuture<Void>> writing) {
        var request = new BatchRequest(
                origin, new Encoder().list(mutations, Mutation::encode).toBytes());
        var written = new CompletableFuture<Void>();
        CompletableFuture<Void> kept = keep(keepers(metadata), request, written)
                .exceptionallyCompose(_ -> keep(List.of(self), request, written))
                .exceptionallyCompose(failure -> failedFuture(new CoordinationException.BatchNotLogged(
                        level, CallException.describe(Futures.cause(failure)))));
        Futures.then(kept.thenCompose(_ -> writing.get()), written::complete, written::completeExceptionally);
        return written;
    }

    /** Completes when the first has it, and fails when all have failed. */
    private CompletableFuture<Void> keep(List<HostId> keepers, BatchRequest request, CompletableFuture<Void> written) {
        var kept = new CompletableFuture<Void>();
        List<CompletableFuture<Long>> tickets = new ArrayList<>();
        for (HostId keeper : keepers) {
            CompletableFuture<Long> answer = messenger.ask(keeper, BatchRequest.VERB, request);
            tickets.add(answer.whenComplete((_, failure) -> {
                if (failure == null) {
                    kept.complete(null);
                }
            }));
            Futures.forget(answer.thenCompose(
                    ticket -> written.thenCompose(_ -> messenger.ask(keeper, BatchRequest.FORGET, ticket))));
        }
        Futures.then(
                Futures.all(tickets),
                _ -> kept.completeExceptionally(new IllegalStateException("no other node is up")),
                kept::completeExceptionally);
        return kept;
    }

    /** Others in this datacenter, in turn, and in other racks if there are any. */
    private List<HostId> keepers(Metadata metadata) {

        List<Member> others = metadata.members().values().stream()
                .filter(member -> member.state() == Member.State.NORMAL
                        && peers.isUp(member.id())
                        && !member.id().equals(self))
                .filter(member -> member.location().datacenter().equals(here.datacenter()))
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.rotate(others, turn++);
        others.sort(Comparator.comparing(member -> member.location().equals(here)));
        return others.stream().limit(KEEPERS).map(Member::id).toList();
    }
}
