/**
 * Indexes of SSTables, and the search in them. Each index file follows from one SSTable and nothing else, so it cannot
 * drift, and where one is missing or damaged the SSTable itself is read.
 */
@NullMarked
package dev.ringfort.storage.index;

import org.jspecify.annotations.NullMarked;
