/**
 * WHERE clauses: which partitions and slices they name, and what is left to be filtered.
 * Relations speak of the order of values; only {@code Slices} turns that into the order of storage.
 */
@NullMarked
package dev.ringfort.cql.where;

import org.jspecify.annotations.NullMarked;
