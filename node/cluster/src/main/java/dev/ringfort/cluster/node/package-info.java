/**
 * One node from start to stop: it opens its data folder, enrolls, and puts the parts of the cluster module together.
 * {@link dev.ringfort.cluster.node.Cluster} is what the layers above see.
 */
@NullMarked
package dev.ringfort.cluster.node;

import org.jspecify.annotations.NullMarked;
