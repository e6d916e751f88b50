/** What goes wrong, and is put right again. {@link dev.ringfort.cluster.sim.fault.Nemesis} lists it all. */
@NullMarked
package dev.ringfort.cluster.sim.fault;

import org.jspecify.annotations.NullMarked;
