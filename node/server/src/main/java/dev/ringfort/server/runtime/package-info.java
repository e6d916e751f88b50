/**
 * The ports of a real node: the system's clock, threads and sockets, the last two on Netty.
 * A {@link dev.ringfort.server.runtime.NodeRuntime} owns every thread and socket of one node,
 * so several nodes can live and die in one process.
 */
@NullMarked
package dev.ringfort.server.runtime;

import org.jspecify.annotations.NullMarked;
