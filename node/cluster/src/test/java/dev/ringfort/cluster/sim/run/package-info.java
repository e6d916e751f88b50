/** Whole runs: one seed's scenario, the fixed seeds of the build, and the long run. */
@NullMarked
package dev.ringfort.cluster.sim.run;

import org.jspecify.annotations.NullMarked;
