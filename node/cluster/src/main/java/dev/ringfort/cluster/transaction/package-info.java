/** Writes that depend on what a partition holds, and the journal that keeps their state. Paxos or a leader runs them. */
@NullMarked
package dev.ringfort.cluster.transaction;

import org.jspecify.annotations.NullMarked;
