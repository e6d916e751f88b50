package dev.ringfort.operator.keyspace;

import dev.ringfort.operator.report.Finding;
import java.net.InetSocketAddress;

/** What the operator does next for a Keyspace. */
sealed interface KeyspaceStep {

    record Create(InetSocketAddress node) implements KeyspaceStep {}

    record Adopt(InetSocketAddress node) implements KeyspaceStep {}

    /** Starts the move to the spec's replication, and adopts the keyspace if need be. */
    record Change(InetSocketAddress node) implements KeyspaceStep {}

    /** Hands the keyspace back to CQL, in the name of the resource that manages it. */
    record Release(InetSocketAddress node, String manager) implements KeyspaceStep {}

    record Drop(InetSocketAddress node) implements KeyspaceStep {}

    /** Lets the resource go without the drop that it asked for, since there is no Cluster to drop it from. */
    record Abandon() implements KeyspaceStep {}

    record Wait(Finding finding) implements KeyspaceStep {}

    /** The keyspace is as specified or, if the resource is being deleted, no longer its concern. */
    record Settled() implements KeyspaceStep {}
}
