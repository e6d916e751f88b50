/** What operations, faults and invariants share in one run: the cluster, its wires, the model, and what is under way. */
@NullMarked
package dev.ringfort.cluster.sim.world;

import org.jspecify.annotations.NullMarked;
