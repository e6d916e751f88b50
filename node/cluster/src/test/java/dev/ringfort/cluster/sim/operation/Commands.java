package dev.ringfort.cluster.sim.operation;

import dev.ringfort.cluster.policy.WorkloadGroup;
import dev.ringfort.cluster.sim.model.Shape;
import dev.ringfort.cluster.sim.model.ViewShape;
import dev.ringfort.cluster.sim.world.Request;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Table;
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
            new Operation("new view", 20, Commands::createView),
            new Operation("policy", 15, Commands::changePolicy));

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

    /** Only of one table, so that the other still shows that replicas converge with no read. */
    private static void createView(Client client) {
        ViewShape shape = client.world().pick(List.of(ViewShape.values()));
        var id = new TableId(client.random().nextLong());
        UnaryOperator<Keyspace> create = keyspace -> {
            Table view = shape.define(id, keyspace.table(Shape.WIDE.tableName()).orElseThrow());
            return keyspace.table(view.name()).isPresent() ? keyspace : keyspace.with(view);
        };
        Keyspace known = World.keyspaceIn(client.via().cluster().metadata());
        if (!create.apply(known).equals(known)) {
            client.command(
                    shape.name(),
                    () -> client.via()
                            .cluster()
                            .changeSchema(
                                    metadata -> metadata.schema().with(create.apply(World.keyspaceIn(metadata)))));
        }
    }

    /** Each change adds a workload group, so that no later one undoes it. */
    private static void changePolicy(Client client) {
        World world = client.world();
        Request request = world.begin(client.operation(), null, client.via());
        var group = WorkloadGroup.named("g" + request.moment());
        world.follow(
                request,
                client.via()
                        .cluster()
                        .change(metadata ->
                                metadata.withWorkloads(metadata.workloads().with(group))),
                _ -> world.tell(observer -> observer.changed(
                        request,
                        metadata -> metadata.workloads().find(group.name()).isPresent())),
                _ -> {});
    }

    private static void truncate(Client client) {
        String table = client.world().pick(List.of(Shape.values())).tableName();
        var id = new TableId(client.random().nextLong());
        client.command(
                table,
                () -> client.via().cluster().changeSchema(metadata -> {
                    Keyspace keyspace = World.keyspaceIn(metadata);
                    return metadata.schema()
                            .with(keyspace.truncating(keyspace.table(table).orElseThrow(), id));
                }));
    }
}
