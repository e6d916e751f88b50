package dev.ringfort.cluster.view;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.coordination.Doubts;
import dev.ringfort.cluster.coordination.LoopCoordinator;
import dev.ringfort.cluster.coordination.UnknownTableException;
import dev.ringfort.cluster.gossip.Peers;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.messaging.Nothing;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadatalog.LocalMetadata;
import dev.ringfort.cluster.metadatalog.MetadataExchange;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.placement.ReplicaMap;
import dev.ringfort.cluster.replica.Replica;
import dev.ringfort.core.bytes.Murmur3;
import dev.ringfort.core.port.Clock;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.type.Numbers;
import dev.ringfort.core.view.Projection;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * On the lowest member that is up, builds each new view and audits the others. On every other, passes doubts on to
 * that one. It keeps nothing on disk: a successor starts over. Only the messenger's loop may touch it, unless a method says otherwise.
 */
public final class Steward {
    private static final Logger LOG = LoggerFactory.getLogger(Steward.class);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);
    private static final int RESTS_IF_URGENT = 3;
    private static final int RESTS_IN_ROUTINE = 19;

    /** They share the time of one, so that a small view need not wait for a large one. */
    private static final int AUDITS_AT_ONCE = 4;

    /** The node that it works on. {@code change} is that of the schema. */
    public record Site(
            HostId self,
            Messenger messenger,
            LocalMetadata local,
            Peers peers,
            Clock clock,
            Function<UnaryOperator<Schema>, CompletableFuture<?>> change) {
        /** The full ones, lowest first. */
        List<HostId> upMembers() {
            Metadata metadata = local.placement().metadata();
            return metadata.members().keySet().stream()
                    .filter(id -> metadata.isFullMember(id) && isUp(id))
                    .toList();
        }

        boolean isUp(HostId id) {
            return id.equals(self) || peers.isUp(id);
        }

        boolean isSteward() {
            return upMembers().indexOf(self) == 0;
        }

        Stamp stamp() {
            return new Stamp(self, local.epoch());
        }
    }

    private final Site site;
    private final Doubts doubts;
    private final Findings findings = new Findings();
    private final Map<TableId, Agenda> agendas = new TreeMap<>();
    private int audits;

    public Steward(Site site, Doubts doubts) {
        this.site = site;
        this.doubts = doubts;
    }

    /** Any node works for the steward, with the coordinator of the loop on which it is called. */
    public void answerOn(
            Switchboard switchboard, MetadataExchange exchange, Function<Loop, LoopCoordinator> coordinators) {
        var means = new Audit.Means(
                site.local(),
                site.clock(),
                findings,
                site.change(),
                loop -> Futures.each(
                                site.upMembers(),
                                member -> switchboard.messenger(loop).ask(member, Calls.SWEEPING, Nothing.NOTHING))
                        .thenApply(answers -> answers.contains(true)));
        switchboard.handle(Calls.SWEEPING, (_, _) -> completedFuture(doubts.isSweeping()));
        switchboard.handle(
                Calls.STEP,
                (step, loop) -> exchange.catchUp(step.steward(), loop)
                        .thenCompose(_ -> new Audit(means, coordinators.apply(loop), step.stretch()).run())
                        .whenCompleteAsync((_, _) -> {}, loop));
        switchboard.handle(Calls.DOUBT, (tables, _) -> {
            tables.forEach(doubts::raise);
            return completedFuture(Nothing.NOTHING);
        });
    }

    /** On any thread. */
    public Findings findings() {
        return findings;
    }

    /** On any thread. */
    public void start() {
        site.messenger().loop().schedule(LOOK_EVERY, () -> {
            start();
            look();
        });
    }

    /** On any thread. */
    public void schemaChanged() {
        site.messenger().loop().execute(this::look);
    }

    /** It may have died between a write and its views, or be alone in holding one. On any thread. */
    public void peerCameUp() {
        site.messenger().loop().execute(() -> agendas.values().forEach(Agenda::doubt));
    }

    /** For a table of which no replica has some range intact. If it is a view, it is built anew. On any thread. */
    public void lost(TableId table) {
        if (site.local().placement().views().stream()
                .anyMatch(view -> view.view().id().equals(table))) {
            var successor = new TableId(Murmur3.hash(Numbers.ofLong(table.value())));
            Futures.forget(site.change()
                    .apply(schema -> schema.changing(
                            table,
                            view -> view.withId(successor)
                                    .withView(requireNonNull(view.view()).asBuilt(false)))));
        }
    }

    private void look() {
        List<Projection> views = site.local().find().isEmpty()
                ? List.of()
                : site.local().placement().views();
        if (views.isEmpty() || !site.isSteward()) {
            agendas.clear();
            passOn(doubts.take());
            return;
        }
        agendas.keySet().retainAll(views.stream().map(view -> view.view().id()).toList());
        List<TableId> doubted = doubts.take();
        views.stream()
                .filter(view -> doubted.contains(view.base().id()))
                .forEach(view -> agendaOf(view).doubt());
        long now = site.clock().nanos();
        List<Projection> due =
                views.stream().filter(view -> agendaOf(view).isDue(now)).toList();
        due.stream().filter(view -> view.view().isUnbuilt()).forEach(this::build);

        if (site.local().placement().metadata().move() == null) {
            due.stream()
                    .filter(view -> !view.view().isUnbuilt())
                    .sorted(Comparator.comparingLong(view -> agendaOf(view).dueSince() - now))
                    .limit(AUDITS_AT_ONCE - audits)
                    .forEach(this::audit);
        }
    }

    private void passOn(List<TableId> tables) {
        if (!tables.isEmpty()) {
            site.upMembers().stream()
                    .findFirst()
                    .ifPresent(steward -> Futures.then(
                            site.messenger().ask(steward, Calls.DOUBT, tables),
                            _ -> {},
                            _ -> tables.forEach(doubts::raise)));
        }
    }

    /** After the fence, a write is either stored where the build will read it, or has to come again and bring the view its row. */
    private void build(Projection view) {
        Agenda agenda = agendaOf(view);
        List<Stretch> stretches = agenda.begin(
                stretches(view, Stretch.Task.BUILD).toList(), site.clock().nanos());
        var pass = new Pass(site, () -> 0);
        CompletableFuture<Void> fenced = Futures.all(site.local().placement().metadata().members().keySet().stream()
                .filter(site::isUp)
                .map(member -> site.messenger().ask(member, Replica.FENCE, site.stamp()))
                .toList());
        CompletableFuture<Void> built = fenced.thenCompose(_ -> run(pass, stretches, view))
                .thenCompose(_ -> pass.left().isEmpty() ? markBuilt(view) : Futures.done());
        Futures.forget(built.whenCompleteAsync(
                (_, failure) -> agenda.end(
                        failure == null ? pass.left() : stretches,
                        false,
                        site.clock().nanos()),
                site.messenger().loop()));
    }

    private CompletableFuture<Void> markBuilt(Projection view) {
        return site.change()
                .apply(schema -> schema.changing(
                        view.view().id(),
                        table -> table.withView(requireNonNull(table.view()).asBuilt(true))))
                .thenRun(() ->
                        LOG.info("Built the materialized view {}", view.view().qualifiedName()));
    }

    private void audit(Projection view) {
        Agenda agenda = agendaOf(view);
        List<Stretch> whole = Stream.concat(
                        stretches(view, Stretch.Task.FIND_GHOSTS), stretches(view, Stretch.Task.FIND_MISSING))
                .toList();
        var pass = new Pass(
                site,
                () -> audits
                                * (1
                                        + (agendas.values().stream().anyMatch(Agenda::isUrgent)
                                                ? RESTS_IF_URGENT
                                                : RESTS_IN_ROUTINE))
                        - 1);
        audits++;
        Futures.forget(run(pass, agenda.begin(whole, site.clock().nanos()), view)
                .whenComplete((_, _) -> {
                    audits--;
                    agenda.end(pass.left(), pass.hasMended(), site.clock().nanos());
                    if (pass.hasMended()) {
                        LOG.info(
                                "Mended rows of the materialized view {} that differed from its base",
                                view.view().qualifiedName());
                    }
                }));
    }

    private CompletableFuture<Void> run(Pass pass, List<Stretch> stretches, Projection view) {
        return Futures.attempt(() -> pass.run(stretches, replicasOf(view)));
    }

    private Stream<Stretch> stretches(Projection view, Stretch.Task task) {
        return replicasOf(view).ranges().stream()
                .map(range -> new Stretch(view.view().id(), task, range.range(), null));
    }

    private ReplicaMap replicasOf(Projection view) {
        return Optional.ofNullable(site.local().placement().of(view.view().id()))
                .orElseThrow(() -> new UnknownTableException(view.view().id()));
    }

    private Agenda agendaOf(Projection view) {
        return agendas.computeIfAbsent(
                view.view().id(), _ -> new Agenda(site.clock().nanos()));
    }
}
