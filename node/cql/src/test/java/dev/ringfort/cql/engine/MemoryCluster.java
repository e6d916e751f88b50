package dev.ringfort.cql.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.access.Roles;
import dev.ringfort.cluster.cache.Oracle;
import dev.ringfort.cluster.cache.WeakAnswer;
import dev.ringfort.cluster.cache.WeakRead;
import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.Coordinator;
import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Lag;
import dev.ringfort.cluster.metadata.Lineage;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.node.ClusterListener;
import dev.ringfort.cluster.policy.Workloads;
import dev.ringfort.cluster.transaction.Claim;
import dev.ringfort.cluster.transaction.Errand;
import dev.ringfort.cluster.transaction.Transaction;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Chunk;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.merge.Merge;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Position;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.request.SizeEstimate;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.storage.store.IndexProgress;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Two members in two datacenters, whose data is one chunk for each table. Its futures complete at once. */
final class MemoryCluster implements Cluster, Coordinator {
    static final HostId SELF = new HostId(new UUID(0, 1));
    static final HostId OTHER = new HostId(new UUID(0, 2));

    final List<List<Mutation>> written = new ArrayList<>();
    final List<Query> read = new ArrayList<>();

    /** Ends pages early, as replicas may. */
    int mostRowsInPage = Integer.MAX_VALUE;

    /** Delivers the pages; at once unless a test says otherwise. */
    Executor delivery = Runnable::run;

    Runnable onRead = () -> {};
    RuntimeException failure;
    Consistency lastConsistency;
    int loggedBatches;

    private final Map<TableId, Chunk> tables = new HashMap<>();
    private final Map<TableId, Function<Query, Page>> published = new HashMap<>();
    private Metadata metadata;

    MemoryCluster() {
        SortedMap<HostId, Member> members = new TreeMap<>();
        members.put(SELF, new Member(SELF, new Location("east", "a"), Member.State.NORMAL, List.of(new Token(5))));
        members.put(
                OTHER,
                new Member(
                        OTHER, new Location("west", "b"), Member.State.NORMAL, List.of(new Token(-9), new Token(70))));
        metadata = metadata(members, Epoch.NONE, Schema.EMPTY, Roles.NONE);
    }

    private static Metadata metadata(SortedMap<HostId, Member> members, Epoch epoch, Schema schema, Roles roles) {
        return new Metadata(
                new ClusterId(new UUID(1, 1)),
                "test",
                Lineage.ORIGINAL,
                epoch,
                epoch,
                Epoch.NONE,
                members,
                new TreeSet<>(),
                null,
                schema,
                roles,
                Workloads.INITIAL,
                null,
                List.of());
    }

    @Override
    public HostId self() {
        return SELF;
    }

    @Override
    public Metadata metadata() {
        return metadata;
    }

    @Override
    public Coordinator coordinator(Loop loop) {
        return this;
    }

    @Override
    public CompletableFuture<Boolean> change(UnaryOperator<Metadata> change) {
        return attempt(() -> {
            Metadata next = change.apply(metadata);
            boolean changed = !next.equals(metadata);
            metadata = metadata(
                            metadata.members(), metadata.epoch().next(), withViewsBuilt(next.schema()), next.roles())
                    .withWorkloads(next.workloads());
            return changed;
        });
    }

    @Override
    public Optional<Peer> peer(HostId id) {
        return Optional.of(
                new Peer(id, InetAddress.ofLiteral("127.0.0." + id.value().getLeastSignificantBits()), true, true, 0));
    }

    @Override
    public Set<HostId> voters() {
        return Set.of(SELF);
    }

    @Override
    public SizeEstimate estimate(TableId table, TokenRange range) {
        Chunk data = Query.everything(table, new Scope.Range(range), 0)
                .answerFrom(tables.getOrDefault(table, Chunk.EMPTY))
                .data();
        return new SizeEstimate(data.partitions().toList().size(), data.bytes().length());
    }

    @Override
    public List<IndexProgress> indexProgress() {
        return List.of();
    }

    /** As vague as an index may be: every partition is a candidate. */
    @Override
    public CompletableFuture<Hits> search(Search search, Consistency consistency) {
        List<Position> all = tables.getOrDefault(search.table(), Chunk.EMPTY).partitions().toList().stream()
                .map(partition -> new Position(partition.key(), Clustering.END))
                .filter(hit -> search.tokens().contains(hit.key().token())
                        && search.start().isBefore(hit, Direction.FORWARD))
                .toList();
        return attempt(() -> all.size() > mostRowsInPage
                ? new Hits(all.subList(0, mostRowsInPage), all.get(mostRowsInPage - 1))
                : new Hits(all, null));
    }

    @Override
    public void publish(TableId table, Function<Query, Page> answer) {
        published.put(table, answer);
    }

    /** Alone, and once. It knows nothing of keys. */
    @Override
    public CompletableFuture<Bytes> transact(
            Transaction transaction, Claim claim, Consistency serial, Consistency level) {
        var occasion = new Transaction.Occasion(
                query -> read(query, serial), Long.MAX_VALUE / 2 + written.size(), Bytes.utf8("shard"));
        return transaction
                .decide(occasion)
                .thenCompose(decision ->
                        write(List.of(new Mutation(decision.writes())), level).thenApply(_ -> decision.outcome()));
    }

    @Override
    public CompletableFuture<Void> lead(List<Errand> errands, Consistency level) {
        return Futures.all(errands.stream()
                .map(errand -> transact(errand.in(null, 0), null, level, level))
                .toList());
    }

    @Override
    public CompletableFuture<Page> gather(Query query) {
        return completedFuture(published.get(query.table()).apply(query));
    }

    @Override
    public void subscribe(ClusterListener listener) {
        throw new AssertionError("the engine reads the metadata when it needs it");
    }

    @Override
    public CompletableFuture<Void> writeLogged(List<Mutation> mutations, Consistency consistency) {
        loggedBatches++;
        return write(mutations, consistency);
    }

    @Override
    public CompletableFuture<Void> write(List<Mutation> mutations, Consistency consistency) {
        lastConsistency = consistency;
        return attempt(() -> {
            written.add(mutations);
            for (Mutation mutation : mutations) {
                mutation.updates()
                        .forEach(update -> tables.merge(
                                update.table(),
                                update.data(),
                                (old, next) -> Chunk.of(Merge.partitions(
                                        List.of(old.partitions(), next.partitions()), Direction.FORWARD))));
            }
            return null;
        });
    }

    @Override
    public CompletableFuture<Page> read(Query query, Consistency consistency) {
        lastConsistency = consistency;
        read.add(query);
        onRead.run();
        var bounded = new Query(
                query.table(),
                query.scope(),
                query.slices(),
                query.direction(),
                query.after(),
                Math.min(query.wantedRows(), mostRowsInPage),
                query.now());
        return attempt(() -> bounded.answerFrom(tables.getOrDefault(query.table(), Chunk.EMPTY)))
                .thenApplyAsync(page -> page, delivery);
    }

    /** They stay empty here. */
    private static Schema withViewsBuilt(Schema schema) {
        Schema next = schema;
        for (Table view : schema.tables().stream().filter(Table::isUnbuilt).toList()) {
            next = next.changing(view.id(), _ -> view.withView(view.view().asBuilt(true)));
        }
        return next;
    }

    private <T> CompletableFuture<T> attempt(Supplier<T> work) {
        try {
            return failure != null ? failedFuture(failure) : completedFuture(work.get());
        } catch (CqlException refused) {
            return failedFuture(refused);
        }
    }

    @Override
    public Lag lag() {
        return Lag.NONE;
    }

    @Override
    public void answerWeakReads(Oracle oracle) {}

    @Override
    public CompletableFuture<WeakAnswer> readWeakly(WeakRead read, Loop loop) {
        throw new AssertionError("weak reads are tested on real nodes");
    }
}
