/**
 * INSERT, UPDATE, DELETE and BATCH: from bound values to one mutation for each partition.
 * A request is wholly built and checked before any of it is sent; only changing a list by index or value reads first.
 */
@NullMarked
package dev.ringfort.cql.write;

import org.jspecify.annotations.NullMarked;
