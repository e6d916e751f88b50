/**
 * Values as JSON and JSON as values, in the forms that Cassandra writes and takes.
 * The type leads the reading, so no tree of the document is built.
 */
@NullMarked
package dev.ringfort.cql.json;

import org.jspecify.annotations.NullMarked;
