/**
 * The Cluster and Keyspace resources, as users write and read them.
 * The CRDs are generated from these classes, so their annotations are the validation and the reference.
 * A resource that the schema admits must always deserialize: one that did not would stop the watch for all.
 */
@NullMarked
package dev.ringfort.operator.resource;

import org.jspecify.annotations.NullMarked;
