/**
 * Sorted runs of SSTables, and the choice of which to merge.
 * The choice is a pure function of the runs; the store does the merging.
 */
@NullMarked
package dev.ringfort.storage.compaction;

import org.jspecify.annotations.NullMarked;
