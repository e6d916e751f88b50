/**
 * Runs and their pieces, the strategy that chooses which of them to merge, and the rule for purging tombstones. All of
 * it only decides; the store does the work.
 */
@NullMarked
package dev.ringfort.storage.compaction;

import org.jspecify.annotations.NullMarked;
