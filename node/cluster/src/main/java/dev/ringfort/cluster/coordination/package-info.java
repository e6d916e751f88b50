/**
 * Reads and writes at a consistency level: which replicas to ask, how many answers are enough, and read repair.
 * Each request loop has its own coordinator, so a request never leaves the loop that read it.
 */
@NullMarked
package dev.ringfort.cluster.coordination;

import org.jspecify.annotations.NullMarked;
