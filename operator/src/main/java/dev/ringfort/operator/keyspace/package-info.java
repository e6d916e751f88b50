/**
 * Reconciling a Keyspace: create, adopt or change the keyspace, and release or drop it on deletion.
 * The planner is pure; the reconciler observes and acts.
 * Which resource manages a keyspace is stored in the cluster's own metadata.
 */
@NullMarked
package dev.ringfort.operator.keyspace;

import org.jspecify.annotations.NullMarked;
