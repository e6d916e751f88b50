/**
 * What a real control plane lacks on a machine without containers: nodes, disks, cluster DNS, Service addresses
 * and a kubelet that runs each pod's command in namespaces of its own.
 * It knows nothing of Ringfort, and refuses by name what it cannot do.
 */
@NullMarked
package dev.ringfort.e2e.kubelet;

import org.jspecify.annotations.NullMarked;
