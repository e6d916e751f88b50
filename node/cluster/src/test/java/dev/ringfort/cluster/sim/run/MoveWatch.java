package dev.ringfort.cluster.sim.run;

import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.Move;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.world.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows the moves of a run step by step, so that faults can be aimed at each, and counted. */
final class MoveWatch {
    static final List<String> STEPS = List.of("merging", "copying", "switching", "dropping");
    static final List<String> KINDS =
            List.of("a join", "a leave", "a replace", "a removal", "RF up", "RF down", "RF 1 to 3", "RF 3 to 1");

    private static final Duration POLL = Duration.ofMillis(100);

    /** A node drops what it has lost within this, unless a fault is in its way. */
    private static final long DROPPING_NANOS = Duration.ofMillis(200).toNanos();

    /** One step of one move. */
    record Stage(Epoch placement, String step, List<String> kinds) {
        /** Its columns in the tables of coverage. */
        Stream<String> columns() {
            return Stream.concat(Stream.of(step), kinds.stream());
        }
    }

    private final World world;
    private final List<Consumer<Stage>> listeners = new ArrayList<>();
    private Stage stage;
    private long since;

    MoveWatch(World world) {
        this.world = world;
        world.cluster().onMetadataChange(this::look);
        poll();
    }

    /** Told, in a task of its own, of each step as it begins. */
    void listen(Consumer<Stage> listener) {
        listeners.add(listener);
    }

    Optional<Stage> stage() {
        return Optional.ofNullable(stage);
    }

    private void poll() {
        world.simulation().after(POLL, this::poll);
        if (stage != null) {
            look();
        }
    }

    private void look() {
        Stage next = stageOf(world.metadata());
        if (!Objects.equals(next, stage)) {
            stage = next;
            since = world.simulation().nanos();
            if (next != null) {
                world.note("MOVE %s", next);
                listeners.forEach(listener -> world.simulation().after(Duration.ZERO, () -> listener.accept(next)));
            }
        }
    }

    private Stage stageOf(Metadata metadata) {
        Epoch placement = metadata.placementEpoch();
        Move move = metadata.move();
        if (move == null) {
            boolean isOver = stage == null
                    || (stage.placement().equals(placement)
                            && world.simulation().nanos() - since > DROPPING_NANOS);
            return isOver ? null : new Stage(placement, "dropping", stage.kinds());
        }
        String filling = isCopying(metadata) ? "copying" : "merging";
        return new Stage(placement, move.phase() == Move.Phase.FILLING ? filling : "switching", kinds(metadata, move));
    }

    private boolean isCopying(Metadata metadata) {
        return world.machines(Machine::isReady).stream()
                .flatMap(machine -> machine.node().movement().ownProgress().stream())
                .anyMatch(progress -> progress.step().equals(metadata.placementEpoch())
                        && !progress.transfers().isEmpty());
    }

    private static List<String> kinds(Metadata metadata, Move move) {
        List<Member.State> states = move.formerTokens().keySet().stream()
                .map(id -> metadata.member(id).state())
                .toList();
        boolean lost = states.contains(Member.State.LOST);
        boolean joining = states.contains(Member.State.JOINING);
        int after = World.replicationIn(metadata).total();
        int before = move.formerReplication()
                .getOrDefault(World.KEYSPACE, World.replicationIn(metadata))
                .total();
        List<Boolean> is = List.of(
                joining && !lost,
                states.contains(Member.State.LEAVING),
                joining && lost,
                lost && !joining,
                before < after,
                before > after,
                before == 1 && after == 3,
                before == 3 && after == 1);
        return IntStream.range(0, KINDS.size())
                .filter(is::get)
                .mapToObj(KINDS::get)
                .toList();
    }
}
