package dev.ringfort.cluster.sim.invariant;

import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.model.ViewShape;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.Table;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Promise 6 for views, once the replicas of their bases agree: every replica of a view has just its share of the base's rows. */
public record ViewsFollow(World world) {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration PAUSE = Duration.ofSeconds(4);

    /** Gives the number of rows that the views have. */
    public long await() {
        world.await(
                PATIENCE,
                PAUSE,
                () -> views().flatMap(view -> difference(view).stream()).findFirst());
        return views().mapToLong(view -> expected(view).size()).sum();
    }

    private Stream<Table> views() {
        return world.metadata().schema().tables().stream().filter(Table::isView);
    }

    private Optional<String> difference(Table view) {
        if (view.isUnbuilt()) {
            return Optional.of(view.name() + " is not built");
        }
        Set<ViewShape.Fact> expected = expected(view);
        for (Machine machine : world.machines()) {
            TokenSet held = heldBy(machine, view);
            Set<ViewShape.Fact> share = expected.stream()
                    .filter(fact -> held.contains(ViewShape.of(view).tokenOf(fact)))
                    .collect(Collectors.toSet());
            Set<ViewShape.Fact> shown = factsOn(machine, view);
            if (!shown.equals(share)) {
                return Optional.of("promise 6, the view %s on %s lacks %d rows of its base and has %d others"
                        .formatted(
                                view.name(),
                                machine,
                                share.stream()
                                        .filter(fact -> !shown.contains(fact))
                                        .count(),
                                shown.stream()
                                        .filter(fact -> !share.contains(fact))
                                        .count()));
            }
        }
        return Optional.empty();
    }

    private Set<ViewShape.Fact> expected(Table view) {
        Table base =
                World.keyspaceIn(world.metadata()).table(view.view().base()).orElseThrow();
        return world.machines().stream()
                .flatMap(machine -> factsOn(machine, base).stream())
                .collect(Collectors.toSet());
    }

    private Set<ViewShape.Fact> factsOn(Machine machine, Table table) {
        return heldBy(machine, table).ranges().stream()
                .flatMap(range ->
                        ViewShape.factsIn(
                                table, machine.readLocally(Query.everything(table.id(), new Scope.Range(range), 0)))
                                .stream())
                .collect(Collectors.toSet());
    }

    private TokenSet heldBy(Machine machine, Table table) {
        Metadata metadata = world.metadata();
        Member anyone = metadata.members().firstEntry().getValue();
        return new Placement(metadata, anyone.id(), anyone.location(), null)
                .heldBy(table.id(), machine.node().id());
    }
}
