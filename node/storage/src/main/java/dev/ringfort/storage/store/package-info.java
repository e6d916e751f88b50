/**
 * The LSM tree as the rest of a node sees it: durable writes, paged reads, and their upkeep.
 * It ties the commit log, memtables and SSTables together, and needs no schema.
 */
@NullMarked
package dev.ringfort.storage.store;

import org.jspecify.annotations.NullMarked;
