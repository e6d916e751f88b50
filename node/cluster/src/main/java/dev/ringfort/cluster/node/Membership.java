package dev.ringfort.cluster.node;

import static java.util.Objects.requireNonNull;

import dev.ringfort.cluster.cache.Oracle;
import dev.ringfort.cluster.cache.ResultsCache;
import dev.ringfort.cluster.cache.WeakAnswer;
import dev.ringfort.cluster.cache.WeakRead;
import dev.ringfort.cluster.cache.WeakReads;
import dev.ringfort.cluster.coordination.Doubts;
import dev.ringfort.cluster.coordination.LeadRequest;
import dev.ringfort.cluster.coordination.LoopCoordinator;
import dev.ringfort.cluster.gossip.AddressBook;
import dev.ringfort.cluster.gossip.Gossip;
import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.gossip.Report;
import dev.ringfort.cluster.gossip.Seeds;
import dev.ringfort.cluster.gossip.Witnesses;
import dev.ringfort.cluster.handoff.Finisher;
import dev.ringfort.cluster.handoff.HintStore;
import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.identity.Location;
import dev.ringfort.cluster.messaging.Probe;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Lag;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadatalog.GenerationGate;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataExchange;
import dev.ringfort.cluster.metadatalog.MetadataLog;
import dev.ringfort.cluster.metadatalog.Pursuit;
import dev.ringfort.cluster.metadatalog.Recovery;
import dev.ringfort.cluster.metadatalog.Retirement;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.metadatalog.Voting;
import dev.ringfort.cluster.movement.MemberSteps;
import dev.ringfort.cluster.movement.Movement;
import dev.ringfort.cluster.movement.Site;
import dev.ringfort.cluster.paxos.Acceptor;
import dev.ringfort.cluster.paxos.OpenProposals;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.replica.Floors;
import dev.ringfort.cluster.replica.Intake;
import dev.ringfort.cluster.replica.PublishedTables;
import dev.ringfort.cluster.replica.Replica;
import dev.ringfort.cluster.transaction.Turns;
import dev.ringfort.cluster.view.Steward;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.port.Link;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.port.Ports;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.SizeEstimate;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.IndexProgress;
import dev.ringfort.storage.store.Store;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The parts of an enrolled node, put together. What is not part of {@link Cluster} is for the control loop alone. */
final class Membership implements Cluster {
    private static final Duration STEERING = Duration.ofMillis(500);

    private final HostId self;
    private final Location location;
    private final Ports ports;
    private final Store store;
    private final Peers peers;
    private final Switchboard switchboard;
    private final LocalMetadata local;
    private final MetadataExchange exchange;
    private final Voting voting;

    private final Recovery recovery;
    private final Gossip gossip;
    private final PublishedTables published;
    private final Pursuit pursuit;
    private final ResultsCache results;
    private final WeakReads weakReads;
    private final Movement movement;
    private final Retirement retirement;
    private final Floors floors;
    private final Convergence convergence;
    private final IdentityHashMap<Loop, LoopCoordinator> coordinators = new IdentityHashMap<>();
    private final List<ClusterListener> listeners = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> hasMetadata = new CompletableFuture<>();
    private Stamp newestHeard;
    private volatile boolean serving;

    /** Waits for the disk. */
    Membership(
            ClusterId cluster,
            Location location,
            NodeSettings settings,
            Seeds seeds,
            DataFolder folder,
            Store store,
            Supplier<CompletableFuture<?>> stopServing) {
        this.self = seeds.self();
        this.location = location;
        this.ports = seeds.ports();
        this.store = store;
        this.newestHeard = new Stamp(self, Epoch.NONE);
        var book = new AddressBook(folder.addresses(), self, ports);
        peers = new Peers(this::peerChanged);
        switchboard = new Switchboard(cluster, self, ports, settings.callMemory(), book::addressOf);
        local = new LocalMetadata(folder.metadata(), self, location, store, ports.scheduler(), this::metadataChanged);
        exchange = new MetadataExchange(switchboard, local, peers);
        voting = new Voting(folder.votes(), switchboard, local, peers, ports);

        recovery = new Recovery(folder.claim(), switchboard, local, voting, exchange, peers, ports);
        retirement = folder.retirement();
        GenerationGate.guard(switchboard, local, voting, exchange, retirement);
        gossip = new Gossip(
                switchboard, book, peers, new Witnesses(folder.witnesses(), self, ports), seeds, new GossipHost());
        floors = new Floors(self, ports.clock());
        var hints =
                new HintStore(ports.disk(), folder.hints(), ports.scheduler().newWorker("hints"), floors);
        var replica = new Replica(
                self,
                store,
                local,
                exchange,
                floors,
                new Intake(ports.scheduler().requestLoops(), store));
        replica.answerOn(switchboard);
        var proposals = new OpenProposals();
        new Acceptor(location.datacenter(), replica, store, proposals).answerOn(switchboard);
        var doubts = new Doubts();
        var shared = new LoopCoordinator.Shared(
                self, location, local, exchange, peers, hints, replica, floors, new Turns<>(), new Turns<>(), doubts);
        for (Loop loop : ports.scheduler().requestLoops()) {
            coordinators.put(loop, new LoopCoordinator(shared, switchboard.messenger(loop), ports));
        }
        switchboard.handle(
                LeadRequest.VERB, (request, loop) -> coordinator(loop).answer(request));
        published = new PublishedTables(switchboard);
        pursuit = new Pursuit(local, exchange, ports.clock());
        results = new ResultsCache(self, ports.clock(), settings.resultsMemory());
        weakReads = new WeakReads(switchboard, local, exchange, peers, results, ports.clock());
        Loop first = ports.scheduler().requestLoops().getFirst();
        movement = new Movement(
                new Site(
                        location,
                        switchboard,
                        local,
                        exchange,
                        new MetadataLog(local, voting, exchange, ports),
                        peers,
                        store,
                        ports),
                new Movement.Ties(stopServing, this::isUntied),
                folder.copied(),
                settings.streamBytesPerSecond());
        var steward = new Steward(
                new Steward.Site(
                        self,
                        switchboard.messenger(first),
                        local,
                        peers,
                        ports.clock(),
                        edit -> changeSchema(metadata -> edit.apply(metadata.schema()))),
                doubts);
        steward.answerOn(switchboard, exchange, this::coordinator);
        convergence = new Convergence(
                new Convergence.Shared(
                        switchboard,
                        local,
                        exchange,
                        peers,
                        floors,
                        hints,
                        new Finisher(self, location.datacenter(), proposals, coordinator(first), local, store),
                        steward),
                coordinator(first),
                store,
                folder.batches(),
                ports);
    }

    @Override
    public HostId self() {
        return self;
    }

    @Override
    public Metadata metadata() {
        return local.placement().metadata();
    }

    @Override
    public LoopCoordinator coordinator(Loop loop) {
        return requireNonNull(coordinators.get(loop), "not a request loop");
    }

    @Override
    public CompletableFuture<Boolean> change(UnaryOperator<Metadata> change) {
        return movement.changeSchemaOrRoles(change);
    }

    @Override
    public Optional<Peer> peer(HostId id) {
        return id.equals(self)
                ? Optional.of(new Peer(self, ports.network().address(), true, serving, store.diskBytes()))
                : peers.get(id);
    }

    @Override
    public Set<HostId> voters() {
        return voting.voters();
    }

    @Override
    public SizeEstimate estimate(TableId table, TokenRange range) {
        return store.estimate(table, range);
    }

    @Override
    public List<IndexProgress> indexProgress() {
        return store.indexProgress();
    }

    @Override
    public void publish(TableId table, Function<Query, Page> answer) {
        published.publish(table, answer);
    }

    @Override
    public Lag lag() {
        return pursuit.lag();
    }

    @Override
    public void answerWeakReads(Oracle oracle) {
        weakReads.consult(oracle);
    }

    @Override
    public CompletableFuture<WeakAnswer> readWeakly(WeakRead read, Loop loop) {
        return weakReads.read(read, loop);
    }

    @Override
    public void subscribe(ClusterListener listener) {
        listeners.add(listener);
    }

    /** On any thread. */
    Optional<Metadata> findMetadata() {
        return local.find();
    }

    String datacenter() {
        return location.datacenter();
    }

    ResultsCache results() {
        return results;
    }

    Recovery recovery() {
        return recovery;
    }

    Placement placement() {
        return local.placement();
    }

    Movement movement() {
        return movement;
    }

    Convergence convergence() {
        return convergence;
    }

    /** On the link's loop. */
    Link.Listener accept(Link link) {
        return switchboard.accept(link);
    }

    /** On any thread. */
    void setServing(boolean now) {
        serving = now;
        ports.scheduler().controlLoop().execute(gossip::announce);
    }

    void found(String clusterName) {
        voting.found(MemberSteps.found(switchboard.cluster(), clusterName, self, location, ports.random()));
    }

    /** Starts taking part. Completes when every node that it knows of has been tried once. */
    CompletableFuture<Void> start(Consumer<Probe.Found> seedAnswered) {
        if (local.find().isPresent()) {
            hasMetadata.complete(null);
            retireIfDeparted();
            movement.followPlacement();
        }
        steer();
        convergence.start();
        return gossip.start(seedAnswered)
                .thenCompose(
                        _ -> exchange.catchUp(newestHeard, ports.scheduler().controlLoop()));
    }

    CompletableFuture<Void> awaitMetadata() {
        return hasMetadata;
    }

    /** On any thread. */
    CompletableFuture<Void> close() {
        return voting.close();
    }

    private void steer() {
        ports.scheduler().controlLoop().schedule(STEERING, this::steer);
        voting.steer();
    }

    private void metadataChanged(@Nullable Metadata before, Metadata after) {
        voting.followGeneration();
        results.follow(after.epoch());
        hasMetadata.complete(null);
        retireIfDeparted();
        if (before == null || !before.placementEpoch().equals(after.placementEpoch())) {
            movement.followPlacement();
        }
        if (before != null && !before.schemaEpoch().equals(after.schemaEpoch())) {
            convergence.schemaChanged();
        }
        if (before != null) {
            listeners.forEach(each -> each.metadataChanged(before, after));
        }
    }

    private void peerChanged(Peer before, Peer after) {
        if (after.up() && !before.up()) {
            for (Loop loop : ports.scheduler().requestLoops()) {
                loop.execute(() -> switchboard.messenger(loop).renewLink(after.id()));
            }
        }
        convergence.peerChanged(before, after);
        listeners.forEach(each -> each.peerChanged(before, after));
    }

    private void retireIfDeparted() {
        if (metadata().hasDeparted(self)) {
            retirement.beginAsDeparted();
        }
    }

    private boolean isUntied() {
        return !voting.voters().contains(self) && !convergence.keepsWrites();
    }

    private final class GossipHost implements Gossip.Host {
        @Override
        public Report report() {
            return new Report(
                    serving,
                    store.diskBytes(),
                    local.epoch(),
                    voting.votersIfVoting(),
                    voting.isSeated(),
                    voting.leads(),
                    floors.own(),
                    movement.ownProgress().orElse(null));
        }

        @Override
        public void answered(HostId from, Report report) {
            floors.heard(from, report.floor());
            Optional.ofNullable(report.move()).ifPresent(movement::heard);
        }

        @Override
        public void heard(HostId from, Report report) {
            voting.heard(from, report);
            if (local.epoch().isBefore(report.epoch())) {
                newestHeard = new Stamp(from, report.epoch());
                pursuit.heard(newestHeard, ports.scheduler().controlLoop());
            }
        }

        @Override
        public boolean isFullMember(HostId id) {
            return metadata().isFullMember(id);
        }

        @Override
        public long milestones() {
            return local.epoch().number() + convergence.repairMarks();
        }

        /** The metadata comes first, since the folder also lacks the tables and ranges that it has gained since. */
        @Override
        public CompletableFuture<Void> startOver(HostId witness, Report report) {
            voting.resign();
            floors.refuseUntilHeard();
            return exchange.catchUp(
                            new Stamp(witness, report.epoch()),
                            ports.scheduler().controlLoop())
                    .thenCompose(_ -> convergence.distrustFolder());
        }

        @Override
        public Set<HostId> members() {
            return local.find().map(metadata -> metadata.members().keySet()).orElse(Set.of());
        }
    }
}
