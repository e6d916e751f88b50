package dev.ringfort.cql.describe;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.ring.Ring;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.Type;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.ResultMetadata;
import dev.ringfort.cql.plan.Catalog;
import dev.ringfort.cql.plan.Execution;
import dev.ringfort.cql.plan.Plan;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled DESCRIBE CLUSTER.
 *
 * @param keyspace the user's keyspace for which the answer lists the replicas of each range, if any
 */
record ClusterPlan(@Nullable String keyspace, ResultMetadata resultMetadata) implements Plan {
    private static final int INTERNODE_PORT = 7000;

    static ClusterPlan of(@Nullable String keyspace) {
        List<ColumnSpec> columns = new ArrayList<>(Columns.text("cluster", "partitioner", "snitch"));
        if (keyspace != null) {
            columns.add(Columns.of(
                    "range_ownership", new Type.MapOf(Scalar.TEXT, new Type.ListOf(Scalar.TEXT, true), true)));
        }
        return new ClusterPlan(keyspace, ResultMetadata.of(columns));
    }

    @Override
    public CompletableFuture<Result> run(Execution execution) {
        Cluster cluster = execution.context().cluster();
        Metadata metadata = cluster.metadata();
        var out = new Encoder();
        Stream.of(metadata.clusterName(), "Murmur3Partitioner", "DynamicEndpointSnitch")
                .forEach(value -> Parts.write(Bytes.utf8(value), out));
        if (keyspace != null) {
            Keyspace found = metadata.schema().keyspace(keyspace).orElseThrow(() -> Catalog.noKeyspace(keyspace));
            Parts.write(ownership(cluster, metadata, found.replication()), out);
        }
        return completedFuture(new Result.Rows(resultMetadata, 1, out.toBytes(), null));
    }

    /** The replicas' addresses, by the token that ends each range. */
    private static Bytes ownership(Cluster cluster, Metadata metadata, Replication replication) {
        Ring ring = Ring.of(metadata.readMembers().stream().map(Member::asOwner).toList());
        SortedMap<Bytes, Bytes> byToken = new TreeMap<>();
        for (Token token : ring.tokens()) {
            List<Bytes> replicas = ring.replicas(token, replication).stream()
                    .flatMap(owner -> cluster.peer(owner.id()).stream())
                    .map(peer -> Bytes.utf8(endpoint(peer.address())))
                    .toList();
            byToken.put(Bytes.utf8(token.toString()), Parts.ofElements(replicas));
        }
        return Parts.ofEntries(byToken);
    }

    private static String endpoint(InetAddress address) {
        String host = address.getHostAddress();
        return "/" + (address instanceof Inet6Address ? "[" + host + "]" : host) + ":" + INTERNODE_PORT;
    }
}
