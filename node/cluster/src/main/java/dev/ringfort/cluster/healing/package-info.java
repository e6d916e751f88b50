/**
 * Makes good what damage has cost this node's store, from the other replicas and without a command. Where no replica
 * is intact, it takes a command to accept the loss.
 */
@NullMarked
package dev.ringfort.cluster.healing;

import org.jspecify.annotations.NullMarked;
