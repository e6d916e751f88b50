package dev.ringfort.cluster.sim.operation;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.model.Need;
import dev.ringfort.cluster.sim.world.Layout;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.schema.Replication;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** What administrators do to the ring. No datacenter is left with fewer nodes than the {@link Layout} says, unless it goes whole. */
final class Topology {
    static final List<Operation> ALL = List.of(
            new Operation("replicate", 5, Topology::replicate),
            new Operation("join", 2, Topology::join),
            new Operation("decommission", 3, Topology::decommission),
            new Operation("add datacenter", 1, Topology::addDatacenter),
            new Operation("drop datacenter", 1, Topology::dropDatacenter));

    private static final int MOST_MACHINES = 9;
    private static final String NEW_DATACENTER = "south";

    private Topology() {}

    private static void replicate(Client client) {
        client.command("", () -> replicate(client.world(), client.via()));
    }

    /** The replication is chosen when the change is made, so that it names no datacenter that is on its way out. */
    private static CompletableFuture<Boolean> replicate(World world, Machine via) {
        return via.cluster().changeSchema(metadata -> {
            Replication replication = world.layout().anyReplication(world.random());
            world.note("%s offers %s", via, replication);
            return metadata.schema().with(World.keyspaceIn(metadata).withReplication(replication));
        });
    }

    private static void join(Client client) {
        World world = client.world();
        String datacenter = client.via().datacenter();
        if (world.cluster().machines().size() < MOST_MACHINES
                && world.layout().nodes().containsKey(datacenter)) {
            Machine joiner = world.addMachine(datacenter);
            client.command(joiner.toString(), () -> world.when(() -> isMember(world, joiner)));
        }
    }

    /** A third of them are taken back, in time or too late. */
    private static void decommission(Client client) {
        World world = client.world();
        Machine leaver = client.via();
        if (world.damaged().isEmpty()
                && world.canSpare(leaver)
                && world.outgoing().add(leaver)) {
            client.command(
                    "",
                    () -> leaver.node().movement().decommission(false).whenComplete((_, failure) -> {
                        if (failure != null && Futures.cause(failure) instanceof MoveRefusedException) {
                            world.outgoing().remove(leaver);
                        }
                    }));
            if (world.random().nextInt(3) == 0) {
                world.simulation()
                        .after(world.between(Duration.ofMillis(5), Duration.ofSeconds(10)), () -> stay(world, leaver));
            }
        }
    }

    private static void stay(World world, Machine leaver) {
        world.anyMachine(Machine::isReady).ifPresent(via -> {
            world.note("%s takes back the decommission of %s", via, leaver);
            Futures.forget(via.node().movement().stay(List.of(leaver.node().id())));
        });
    }

    private static void addDatacenter(Client client) {
        World world = client.world();
        if (!world.layout().simple()
                && world.cluster().machines().size() < MOST_MACHINES
                && world.cluster().machines().stream()
                        .noneMatch(machine -> machine.datacenter().equals(NEW_DATACENTER))) {
            List<Machine> added = IntStream.range(0, world.random().nextInt(1, 3))
                    .mapToObj(_ -> world.addMachine(NEW_DATACENTER))
                    .toList();
            client.command(
                    added.toString(),
                    () -> world.when(() -> added.stream().allMatch(machine -> isMember(world, machine)))
                            .thenRun(() -> world.layout().nodes().put(NEW_DATACENTER, added.size())));
        }
    }

    /** The first stays, and has enough nodes for any run's least number of copies. */
    private static void dropDatacenter(Client client) {
        World world = client.world();
        String datacenter = client.via().datacenter();
        if (!datacenter.equals(Layout.FIRST) && world.layout().nodes().remove(datacenter) != null) {
            client.command(datacenter, () -> world.when(() -> empty(world, datacenter)));
        }
    }

    /** Takes the next step, as an operator would, and gives whether the datacenter is gone. */
    private static boolean empty(World world, String datacenter) {
        Metadata metadata = world.metadata();
        List<Machine> left = world.machines(machine -> machine.datacenter().equals(datacenter));
        if (metadata.move() == null
                && world.damaged().isEmpty()
                && world.random().nextInt(4) == 0) {
            world.anyMachine(machine -> left.contains(machine) && machine.isReady())
                    .ifPresent(machine -> {
                        world.outgoing().add(machine);
                        Futures.forget(
                                Need.factors(World.replicationIn(metadata)).getOrDefault(datacenter, 0) > 0
                                        ? replicate(world, machine)
                                        : machine.node().movement().decommission(false));
                    });
        }
        return left.isEmpty();
    }

    /** Or has been one. */
    private static boolean isMember(World world, Machine machine) {
        return world.metadata().isFullMember(machine.node().id())
                || !world.machines().contains(machine);
    }
}
