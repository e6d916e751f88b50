/** Workload groups: how stale the reads of a role may be, and which consistency levels it may not use. */
@NullMarked
package dev.ringfort.cluster.policy;

import org.jspecify.annotations.NullMarked;
