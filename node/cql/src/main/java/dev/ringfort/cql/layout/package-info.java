/**
 * How a table's columns lie in the schema-less data model: partition keys, clusterings and cells, both ways.
 * It is the only place that knows those encodings, which are stored formats.
 */
@NullMarked
package dev.ringfort.cql.layout;

import org.jspecify.annotations.NullMarked;
