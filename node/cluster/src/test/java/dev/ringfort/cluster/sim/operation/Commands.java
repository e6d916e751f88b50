package dev.ringfort.cluster.sim.operation;

import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.model.Shape;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.Maintenance;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What administrators do. The rare ones change what the rest of a run tests, so each run leaves some of them out. */
final class Commands {
    static final List<Operation> ROUTINE = List.of(
            new Operation(
                    "flush",
                    10,
                    client -> client.command("", () -> maintenance(client).flush(tables(client)))),
            new Operation(
                    "compact",
                    6,
                    client -> client.command("", () -> maintenance(client).compact(tables(client)))),
            new Operation("repair", 3, Commands::repair));

    static final List<Operation> RARE = List.of(
            new Operation("truncate", 2, Commands::truncate),
            new Operation("replicate", 5, Commands::replicate),
            new Operation("join", 2, Commands::join));

    private static final int MOST_JOINS = 2;

    private Commands() {}

    private static Maintenance maintenance(Client client) {
        return client.via().node().store().maintenance();
    }

    private static Set<TableId> tables(Client client) {
        return client.world().tableIds(client.via());
    }

    private static void repair(Client client) {
        boolean full = client.random().nextBoolean();
        client.command(
                full ? "in full" : "", () -> client.via().node().convergence().repair(tables(client), full));
    }

    private static void truncate(Client client) {
        String table = client.world().pick(List.of(Shape.values())).tableName();
        var id = new TableId(client.random().nextLong());
        change(
                client,
                table,
                keyspace -> keyspace.with(keyspace.table(table).orElseThrow().withId(id)));
    }

    private static void replicate(Client client) {
        Replication replication = client.world().layout().anyReplication(client.random());
        change(client, replication.toString(), keyspace -> keyspace.withReplication(replication));
    }

    private static void change(Client client, String detail, UnaryOperator<Keyspace> change) {
        client.command(
                detail,
                () -> client.via()
                        .cluster()
                        .changeSchema(metadata -> metadata.schema().with(change.apply(World.keyspaceIn(metadata)))));
    }

    private static void join(Client client) {
        World world = client.world();
        int founding = world.layout().nodes().values().stream()
                .mapToInt(Integer::intValue)
                .sum();
        if (world.machines().size() < founding + MOST_JOINS) {
            world.addMachine(client.via().datacenter());
            Machine joiner = world.machines().getLast();
            client.command(joiner.toString(), () -> world.when(joiner::isReady));
        }
    }
}
