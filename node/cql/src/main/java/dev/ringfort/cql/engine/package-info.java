/**
 * The way into CQL: one engine for a node and one session for each connection.
 * It keeps the prepared statements, and compiles them again when their tables change.
 */
@NullMarked
package dev.ringfort.cql.engine;

import org.jspecify.annotations.NullMarked;
