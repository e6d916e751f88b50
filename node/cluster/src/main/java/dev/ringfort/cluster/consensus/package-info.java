/**
 * Agreement on one versioned value, by MicroRaft on the node's own ports: its log on disk, its messages, and the
 * choice of the three nodes that vote. What the value means, and how it reaches the other nodes, is not known here.
 * Nothing outside this package sees a type of MicroRaft.
 */
@NullMarked
package dev.ringfort.cluster.consensus;

import org.jspecify.annotations.NullMarked;
