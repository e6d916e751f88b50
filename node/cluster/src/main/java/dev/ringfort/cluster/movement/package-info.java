/**
 * The one way in which data moves: the placement goes from A to B in steps, each an epoch that replicas enforce. Joining,
 * leaving, replacing, removing and a change of replication differ only in how B is made. Every node then drops what it no longer holds.
 */
@NullMarked
package dev.ringfort.cluster.movement;

import org.jspecify.annotations.NullMarked;
