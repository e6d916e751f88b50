package dev.ringfort.cql.tracing;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.Coordinator;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.transaction.Claim;
import dev.ringfort.cluster.transaction.Errand;
import dev.ringfort.cluster.transaction.Transaction;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.TableId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Notes each call to a coordinator, and its outcome, in one request's trace. Only that request's loop may touch it. */
public final class TracingCoordinator implements Coordinator {
    private final Cluster cluster;
    private final Coordinator coordinator;
    private final Tracer tracer;

    public TracingCoordinator(Cluster cluster, Coordinator coordinator, Tracer tracer) {
        this.cluster = cluster;
        this.coordinator = coordinator;
        this.tracer = tracer;
    }

    @Override
    public CompletableFuture<Void> write(List<Mutation> mutations, Consistency consistency) {
        noteWrites(mutations, consistency);
        return follow(coordinator.write(mutations, consistency), _ -> "Enough replicas have the write on disk");
    }

    @Override
    public CompletableFuture<Void> writeLogged(List<Mutation> mutations, Consistency consistency) {
        tracer.note("Logging the batch");
        noteWrites(mutations, consistency);
        return follow(coordinator.writeLogged(mutations, consistency), _ -> "Enough replicas have the batch on disk");
    }

    private void noteWrites(List<Mutation> mutations, Consistency consistency) {
        mutations.stream()
                .flatMap(mutation -> mutation.updates().stream())
                .forEach(update -> tracer.note("Writing %d bytes to %s at %s"
                        .formatted(update.data().bytes().length(), nameOf(update.table()), consistency)));
    }

    @Override
    public CompletableFuture<Page> read(Query query, Consistency consistency) {
        tracer.note("Reading %s of %s at %s".formatted(describe(query.scope()), nameOf(query.table()), consistency));
        return follow(coordinator.read(query, consistency), TracingCoordinator::describe);
    }

    @Override
    public CompletableFuture<Hits> search(Search search, Consistency consistency) {
        tracer.note("Searching the indexes of %s at %s".formatted(nameOf(search.table()), consistency));
        return follow(
                coordinator.search(search, consistency),
                hits -> "The indexes named " + hits.found().size() + " candidates"
                        + (hits.end() == null ? "" : ", and may have more"));
    }

    @Override
    public CompletableFuture<Bytes> transact(
            Transaction transaction, @Nullable Claim claim, Consistency serial, Consistency level) {
        tracer.note("Running Paxos on %s of %s at %s"
                .formatted(describe(new Scope.Key(transaction.key())), nameOf(transaction.table()), serial));
        return follow(coordinator.transact(transaction, claim, serial, level), _ -> "The replicas have agreed");
    }

    @Override
    public CompletableFuture<Void> lead(List<Errand> errands, Consistency level) {
        errands.forEach(errand ->
                tracer.note("Sending a write to %s to its leader, at %s".formatted(nameOf(errand.table()), level)));
        return follow(coordinator.lead(errands, level), _ -> "Enough replicas have the write on disk");
    }

    @Override
    public CompletableFuture<Page> gather(Query query) {
        tracer.note("Reading " + describe(query.scope()) + " from every node");
        return follow(coordinator.gather(query), TracingCoordinator::describe);
    }

    /** Hands the outcome on unwrapped, as the coordinator would, and only after it has been noted. */
    private <T> CompletableFuture<T> follow(CompletableFuture<T> call, Function<T, String> describe) {
        var noted = new CompletableFuture<T>();
        Futures.then(
                call,
                value -> {
                    tracer.note(describe.apply(value));
                    noted.complete(value);
                },
                failure -> {
                    tracer.note(String.valueOf(failure.getMessage()));
                    noted.completeExceptionally(failure);
                });
        return noted;
    }

    private String nameOf(TableId id) {
        return cluster.metadata().schema().tables().stream()
                .filter(table -> table.id().equals(id))
                .findFirst()
                .map(table -> table.keyspace() + "." + table.name())
                .orElse("a dropped table");
    }

    private static String describe(Scope scope) {
        return switch (scope) {
            case Scope.Key(PartitionKey key) -> "the partition at token " + key.token();
            case Scope.Range(TokenRange tokens) -> "the tokens (" + tokens.start() + ", " + tokens.end() + "]";
        };
    }

    private static String describe(Page page) {
        return "The replicas answered with " + page.data().bytes().length() + " bytes"
                + (page.end() == null ? "" : ", and may have more");
    }
}
