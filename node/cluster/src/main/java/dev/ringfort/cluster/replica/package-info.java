/**
 * A node as the holder of data: it answers coordinators' reads and writes from its store.
 * It fences them by epoch, so that no request counts that was routed by an outdated placement.
 */
@NullMarked
package dev.ringfort.cluster.replica;

import org.jspecify.annotations.NullMarked;
