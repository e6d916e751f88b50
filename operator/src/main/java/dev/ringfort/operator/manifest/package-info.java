/**
 * The Kubernetes objects that make up a cluster, and their names and labels.
 * Everything here is a pure function of the Cluster resource.
 * Names are a stored format: volumes are found again by them.
 */
@NullMarked
package dev.ringfort.operator.manifest;

import org.jspecify.annotations.NullMarked;
