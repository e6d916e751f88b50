/** The promises that a single read cannot check: on disks, on each replica alone, and on being served at all. */
@NullMarked
package dev.ringfort.cluster.sim.invariant;

import org.jspecify.annotations.NullMarked;
