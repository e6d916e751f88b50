package dev.ringfort.server.admin;

import static java.util.Objects.requireNonNull;

import dev.ringfort.admin.Availability;
import dev.ringfort.admin.Keyspaces;
import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.Outlook;
import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Table;
import dev.ringfort.server.http.Request;
import dev.ringfort.server.http.Response;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The requests about which keys there can be, and how one could be served now. Safe on any thread. */
record KeyRoutes(Node node, Cluster cluster) {
    Response keyspaces(Request request) {
        request.requireMethod("GET");
        return Response.json(new Keyspaces(cluster.metadata().schema().keyspaces().values().stream()
                .map(KeyRoutes::describe)
                .toList()));
    }

    Response availability(Request request) {
        request.requireMethod("GET");
        Placement placement = node.placement();
        TypedKey key = TypedKey.of(request, placement.metadata().schema());
        Replicas replicas = requireNonNull(placement.of(key.table().id())).at(key.token());
        Set<HostId> up = replicas.writers().stream()
                .map(Owner::id)
                .filter(id -> cluster.peer(id).filter(Peer::up).isPresent())
                .collect(Collectors.toSet());
        return Response.json(new Availability(
                Long.toString(key.token().value()),
                node.datacenter(),
                replicas.writers().stream()
                        .map(owner -> new Availability.Replica(
                                owner.id().value(),
                                up.contains(owner.id()),
                                replicas.readers().nodes().contains(owner)))
                        .toList(),
                levels(new Outlook(replicas, node.datacenter(), up))));
    }

    private static List<Availability.Level> levels(Outlook outlook) {
        Stream<Availability.Level> plain = Stream.of(Consistency.values())
                .map(level -> new Availability.Level(
                        level.name(),
                        level == Consistency.ANY ? null : describe(outlook.read(level)),
                        describe(outlook.write(level))));
        Stream<Availability.Level> serial = Stream.of(
                serial("SERIAL", outlook.write(Consistency.QUORUM)),
                serial("LOCAL_SERIAL", outlook.write(Consistency.LOCAL_QUORUM)));
        return Stream.concat(plain, serial).toList();
    }

    /** A serial read is a transaction too, and so needs what a write does. */
    private static Availability.Level serial(String name, Outlook.Verdict agreement) {
        return new Availability.Level(name, describe(agreement), describe(agreement));
    }

    private static Availability.Verdict describe(Outlook.Verdict verdict) {
        return new Availability.Verdict(
                verdict.available(),
                verdict.needs().stream()
                        .map(need -> new Availability.Need(need.datacenter(), need.required(), need.alive()))
                        .toList());
    }

    private static Keyspaces.Keyspace describe(Keyspace keyspace) {
        return new Keyspaces.Keyspace(
                keyspace.name(),
                ManagedKeyspaces.factors(keyspace.replication()),
                keyspace.tables().values().stream().map(KeyRoutes::describe).toList());
    }

    private static Keyspaces.Table describe(Table table) {
        return new Keyspaces.Table(
                table.name(),
                table.partitionKey().stream()
                        .map(column -> new Keyspaces.Column(
                                column.name(), column.type().cql()))
                        .toList());
    }
}
