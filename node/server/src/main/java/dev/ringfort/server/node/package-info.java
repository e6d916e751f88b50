/**
 * A whole node: threads, cluster member, CQL engine and ports, put together and taken apart in order.
 * Nothing here is global, so any number of nodes run in one JVM.
 */
@NullMarked
package dev.ringfort.server.node;

import org.jspecify.annotations.NullMarked;
