/** Brings a Role's Secret and its role in the cluster to its spec. The Cluster's reconciler drops the role afterwards. */
@NullMarked
package dev.ringfort.operator.role;

import org.jspecify.annotations.NullMarked;
