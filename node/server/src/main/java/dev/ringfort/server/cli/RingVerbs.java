package dev.ringfort.server.cli;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.NodeInfo;
import dev.ringfort.admin.Ring;
import dev.ringfort.admin.Tokens;
import dev.ringfort.server.shell.Printable;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The verbs that show where a node stands in the ring, and who holds what. */
final class RingVerbs {
    private RingVerbs() {}

    @Command(name = "info", description = "Show who this node is.")
    static final class Identify extends AdminVerb {
        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            NodeInfo info = client.node(node);
            Columns.aligned(List.of(
                            List.of("ID", ": " + info.hostId()),
                            List.of("State", ": " + info.state()),
                            List.of("Native Transport active", ": " + (info.state() == NodeInfo.State.SERVING)),
                            List.of("Data Center", ": " + info.datacenter()),
                            List.of("Rack", ": " + Objects.requireNonNullElse(info.rack(), "none yet")),
                            List.of("Cluster ID", ": " + Objects.toString(info.clusterId(), "none yet")),
                            List.of("Version", ": " + info.version())))
                    .forEach(line -> out.println(Printable.of(line)));
        }
    }

    @Command(name = "ring", description = "Show every token and its node.")
    static final class Show extends AdminVerb {
        @Parameters(arity = "0..1", paramLabel = "KEYSPACE", description = "Show how much of it each node holds.")
        @Nullable
        String keyspace;

        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            Ring ring = keyspace == null ? client.ring(node) : client.ring(node, keyspace);
            SortedMap<String, List<List<String>>> datacenters = new TreeMap<>();
            for (Tokens.Owned owned : client.tokens(node).tokens()) {
                ring.member(owned.hostId())
                        .ifPresent(member -> datacenters
                                .computeIfAbsent(
                                        member.datacenter(),
                                        _ -> new ArrayList<>(List.of(List.of(
                                                "Address", "Rack", "Status", "State", "Load", "Owns", "Token"))))
                                .add(row(member, owned.token())));
            }
            datacenters.forEach((name, rows) -> {
                StatusTable.heading(name).forEach(out::println);
                Columns.aligned(rows).forEach(out::println);
                out.println();
            });
        }

        private static List<String> row(Ring.Member member, long token) {
            return List.of(
                    StatusTable.address(member),
                    Printable.of(member.rack()),
                    member.up() ? "Up" : "Down",
                    StatusTable.state(member),
                    Columns.size(member.bytesOnDisk()),
                    Columns.percent(member.share()),
                    String.valueOf(token));
        }
    }

    @Command(name = "getendpoints", description = "Show the addresses of a key's replicas.")
    static final class Endpoints extends AdminVerb {
        @Parameters(index = "0", paramLabel = "KEYSPACE")
        String keyspace = "";

        @Parameters(index = "1", paramLabel = "TABLE")
        String table = "";

        @Parameters(index = "2", paramLabel = "KEY", description = "The parts of a composite key go between colons.")
        String key = "";

        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            List<UUID> replicas = client.endpoints(node, keyspace, table, key).hostIds();
            Ring ring = client.ring(node);
            replicas.forEach(
                    id -> out.println(ring.member(id).map(StatusTable::address).orElse(id.toString())));
        }
    }
}
