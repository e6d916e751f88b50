/**
 * The cluster's metadata: one immutable value that holds the members, their tokens and the schema.
 * Every change gives a new value with the next epoch.
 */
@NullMarked
package dev.ringfort.cluster.metadata;

import org.jspecify.annotations.NullMarked;
