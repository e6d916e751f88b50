/**
 * The way into CQL: one engine for a node and one session for each connection.
 * It compiles statements to plans, and keeps the prepared ones for as long as their tables stay the same.
 */
@NullMarked
package dev.ringfort.cql.engine;

import org.jspecify.annotations.NullMarked;
