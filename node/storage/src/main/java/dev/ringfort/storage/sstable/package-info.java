/**
 * Immutable sorted files of checksummed blocks, their index and Bloom filter, and the cache of their blocks.
 * Files end between tokens, and those that were written together form a sorted run. docs/storage.md gives the format.
 */
@NullMarked
package dev.ringfort.storage.sstable;

import org.jspecify.annotations.NullMarked;
