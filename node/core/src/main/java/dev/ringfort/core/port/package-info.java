/**
 * The only ways in which a node reaches time, randomness, threads, disk and network.
 * A process supplies real ones; the simulator supplies ones that run a whole cluster on one thread from a seed.
 */
@NullMarked
package dev.ringfort.core.port;

import org.jspecify.annotations.NullMarked;
