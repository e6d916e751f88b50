/**
 * Writes that wait on this node's disk to be sent on: hints for replicas that missed them, and logged batches whose
 * coordinator may not have finished.
 */
@NullMarked
package dev.ringfort.cluster.handoff;

import org.jspecify.annotations.NullMarked;
