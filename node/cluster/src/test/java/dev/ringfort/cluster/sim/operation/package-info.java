/** What clients and administrators ask of the cluster. {@link dev.ringfort.cluster.sim.operation.Traffic} lists it all. */
@NullMarked
package dev.ringfort.cluster.sim.operation;

import org.jspecify.annotations.NullMarked;
