/**
 * Owns query tracing: what a coordinator notes while it runs a request whose client asked for that, and the bounded
 * memory in which a node keeps the finished traces.
 */
@NullMarked
package dev.ringfort.cql.tracing;

import org.jspecify.annotations.NullMarked;
