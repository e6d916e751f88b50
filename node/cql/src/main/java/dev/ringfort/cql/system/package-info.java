/**
 * The system tables that drivers read, with Cassandra 5's columns: this node, its peers and the schema.
 * None is stored. Each is made from the metadata when it is read, and goes through the ordinary query engine.
 */
@NullMarked
package dev.ringfort.cql.system;

import org.jspecify.annotations.NullMarked;
