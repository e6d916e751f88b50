package dev.ringfort.cql.system;

import dev.ringfort.cluster.metadata.Member;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.node.Cluster;
import dev.ringfort.cluster.ring.Owner;
import dev.ringfort.cluster.ring.Ring;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.request.SizeEstimate;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The rows of {@code system.size_estimates} and {@code system.table_estimates}: for each table, what this node has on
 * disk in the ranges whose first replica it is. Over all nodes, those cover the ring once.
 */
record EstimateRows(Cluster cluster) {
    void primary(Rows rows) {
        add("primary", cluster.metadata().readMembers(), rows);
    }

    /** The {@code local_primary} ranges cover the ring once within each datacenter. */
    void all(Rows rows) {
        primary(rows);
        Metadata metadata = cluster.metadata();
        Member self = metadata.members().get(cluster.self());
        if (self != null) {
            String here = self.location().datacenter();
            add(
                    "local_primary",
                    metadata.readMembers().stream()
                            .filter(member -> member.location().datacenter().equals(here))
                            .toList(),
                    rows);
        }
    }

    private void add(String rangeType, List<Member> members, Rows rows) {
        Ring ring = Ring.of(members.stream().map(Member::asOwner).toList());
        Map<Replication, List<TokenRange>> ranges = new HashMap<>();
        for (Keyspace keyspace : cluster.metadata().schema().keyspaces().values()) {
            for (TokenRange range : ranges.computeIfAbsent(keyspace.replication(), each -> primaryRanges(ring, each))) {
                keyspace.tables()
                        .values()
                        .forEach(table -> rows.add(row(table, range).text("range_type", rangeType)));
            }
        }
    }

    /** The range that wraps around is given as two. */
    private List<TokenRange> primaryRanges(Ring ring, Replication replication) {
        List<TokenRange> ranges = new ArrayList<>();
        Token start = Token.MIN;
        for (Token end :
                Stream.concat(ring.tokens().stream(), Stream.of(Token.MAX)).toList()) {
            List<Owner> replicas = ring.replicas(end, replication);
            if (start.compareTo(end) < 0
                    && !replicas.isEmpty()
                    && replicas.getFirst().id().equals(cluster.self())) {
                ranges.add(new TokenRange(start, end));
            }
            start = end;
        }
        return ranges;
    }

    /** Clients know the end of the ring by its least token. */
    private Rows.Fields row(Table table, TokenRange range) {
        SizeEstimate size = cluster.estimate(table.id(), range);
        return new Rows.Fields()
                .text("keyspace_name", table.keyspace())
                .text("table_name", table.name())
                .text("range_start", range.start().toString())
                .text("range_end", (range.end().equals(Token.MAX) ? Token.MIN : range.end()).toString())
                .bigint("partitions_count", size.partitions())
                .bigint("mean_partition_size", size.partitions() == 0 ? 0 : size.bytes() / size.partitions());
    }
}
