/**
 * Makes replicas equal by comparing hash trees of what they have not repaired yet, round after round and without a
 * command, and works out from those rounds which tombstones may be purged.
 */
@NullMarked
package dev.ringfort.cluster.repair;

import org.jspecify.annotations.NullMarked;
