/**
 * DESCRIBE: the cluster, the names in the schema, and the CQL that makes each keyspace, type and table again.
 * Columns and text are Cassandra's, since tools read them. The answer comes from this node's metadata, in pages.
 */
@NullMarked
package dev.ringfort.cql.describe;

import org.jspecify.annotations.NullMarked;
