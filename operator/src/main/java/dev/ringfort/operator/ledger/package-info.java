/**
 * What the operator must remember about a cluster for as long as its volumes exist.
 * That is the cluster id, the intent to found, and which member lives in which pod.
 * It is kept in a Secret that the Cluster does not own.
 */
@NullMarked
package dev.ringfort.operator.ledger;

import org.jspecify.annotations.NullMarked;
