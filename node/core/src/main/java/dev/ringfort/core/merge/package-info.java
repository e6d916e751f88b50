/**
 * The one merge that reads, compaction, batches and the coordinator share.
 * It is commutative, associative and idempotent, and reads no clock, so replicas that saw the same writes agree byte for byte.
 */
@NullMarked
package dev.ringfort.core.merge;

import org.jspecify.annotations.NullMarked;
