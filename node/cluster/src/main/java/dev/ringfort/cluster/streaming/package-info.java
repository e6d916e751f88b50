/**
 * The copying of SSTables to a range's new replicas. Each receiver pulls parcels from an old replica and remembers what it
 * has; the sender checks every block and keeps to a limit of bytes a second.
 */
@NullMarked
package dev.ringfort.cluster.streaming;

import org.jspecify.annotations.NullMarked;
