/**
 * Tokens and who holds what: Cassandra's two replication strategies, and the choice of a new node's tokens.
 * Everything here is a pure function of the ring.
 */
@NullMarked
package dev.ringfort.cluster.ring;

import org.jspecify.annotations.NullMarked;
